#include "core/survival/events.h"

#include <math.h>

#include "core/base/text.h"
#include "core/prep/columns.h"

enum { LISTED_VALUES = 8 };

static bool is_like(const char *text, const char *pattern) {
    return g_regex_match_simple(pattern, text, G_REGEX_CASELESS, 0);
}

static bool is_unknown(const char *cell) {
    return !cell || is_like(cell, "^(n/?a|nan|null|unknown|missing|not (reported|available|"
                                  "applicable)|\\[.*\\]|'?-*|[.?])$");
}

bool read_times(const Sheet *sheet, const Design *design, const SheetColumn *column, double *times,
                GError **error) {
    read_numbers(design, column, times);
    for (size_t p = 0; p < design->sample_count; p++) {
        const char *cell = column->cells[design->columns[p]];
        if (times[p] < 0 || (isnan(times[p]) && !is_unknown(cell)))
            return fail_field(
                error, "time_column",
                "time_column: sample \"%s\" has \"%s\" in column \"%s\", which is no "
                "length of time. Make it a number from 0 up or an empty cell, or name "
                "the sample in `exclude_samples`.",
                sheet->samples[design->columns[p]], cell, column->name);
    }
    return true;
}

typedef enum { MEANS_CENSORED, MEANS_EVENT, MEANS_NO, MEANS_YES, MEANS_OTHER } Meaning;

static Meaning meaning_of(const char *cell) {
    static const char *const patterns[] = {
        [MEANS_CENSORED] =
            "^([0-9] ?: ?)?(alive|living|censored|(disease|progression|recurrence|relapse|"
            "event)[ _-]?free|(no|non)[ _-]?(event|recurrence|relapse|progression))$",
        [MEANS_EVENT] =
            "^([0-9] ?: ?)?(dead|deceased|died|death|event|recurred|recurrence|relapsed?|"
            "progressed|progression|recurred ?/ ?progressed)$",
        [MEANS_NO] = "^(0(\\.0*| ?:.*)?|false|f|no|n)$",
        [MEANS_YES] = "^(1(\\.0*| ?:.*)?|true|t|yes|y)$",
    };
    Meaning meaning = 0;
    while (meaning < MEANS_OTHER && !is_like(cell, patterns[meaning]))
        meaning++;
    return meaning;
}

/* Under a heading such as "censored" or "alive", a 1 may mean either. */
static bool heading_is_ambiguous(const SheetColumn *column) {
    return is_like(column->name, "cens|cnsr|alive|living|survived|survivor|free$");
}

static bool refuse_values(const SheetColumn *column, const GPtrArray *values, const char *why,
                          GError **error) {
    g_autofree char *list = text_list_of(values, LISTED_VALUES);
    return fail_field(error, "event_values",
                      "Column \"%s\" holds %s, and %s. List the values that mean an event in "
                      "`event_values`; any other then counts as censored.",
                      column->name, list, why);
}

static bool is_listed(const char *cell, const char *const *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (text_matches(cell, values[i]))
            return true;
    return false;
}

/* Adds to `meant` those of the column's distinct `values` that mean an event. */
static bool find_events(const SheetColumn *column, const GPtrArray *values,
                        const char *const *given, GPtrArray *meant, GError **error) {
    for (; given && *given; given++) {
        g_autofree char *why = g_strdup_printf("not \"%s\"", *given);
        if (!is_listed(*given, (const char **)values->pdata, values->len))
            return refuse_values(column, values, why, error);
        g_ptr_array_add(meant, (void *)*given);
    }
    if (meant->len > 0)
        return true;
    for (size_t i = 0; i < values->len; i++) {
        Meaning meaning = meaning_of(values->pdata[i]);
        if (meaning == MEANS_OTHER)
            return refuse_values(column, values, "it is not certain which mean an event", error);
        if (meaning >= MEANS_NO && heading_is_ambiguous(column))
            return refuse_values(column, values, "under that heading either may mean an event",
                                 error);
        if (meaning == MEANS_EVENT || meaning == MEANS_YES)
            g_ptr_array_add(meant, values->pdata[i]);
    }
    return true;
}

bool read_events(const Design *design, const SheetColumn *column, const char *const *event_values,
                 Report *report, double *events, GError **error) {
    g_autoptr(GPtrArray) values = g_ptr_array_new(), meant = g_ptr_array_new();
    for (size_t p = 0; p < design->sample_count; p++) {
        const char *cell = column->cells[design->columns[p]];
        if (cell && !g_ptr_array_find_with_equal_func(values, cell, g_str_equal, nullptr) &&
            !is_unknown(cell))
            g_ptr_array_add(values, (void *)cell);
    }
    if (!find_events(column, values, event_values, meant, error))
        return false;
    for (size_t p = 0; p < design->sample_count; p++) {
        const char *cell = column->cells[design->columns[p]];
        bool known = cell && g_ptr_array_find_with_equal_func(values, cell, g_str_equal, nullptr);
        events[p] = known ? is_listed(cell, (const char **)meant->pdata, meant->len) : NAN;
    }
    g_autofree char *list = text_list_of(meant, LISTED_VALUES);
    report_note(report, "In column \"%s\", %s counts as an event.", column->name, list);
    return true;
}
