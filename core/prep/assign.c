/* Sorts the samples into stages, and accounts for each one that no stage takes. */
#include <string.h>

#include "core/base/text.h"
#include "core/prep/design_steps.h"

enum { LISTED_VALUES = 30, LISTED_IN_NOTES = 6 };

typedef struct {
    const Sheet *sheet;
    const DesignRequest *request;
    const SheetColumn *labels; /* or nullptr */
    GStrv counts_as;           /* by sample: the key of the listed label that it has, or "" */
    const char **reasons;      /* by sample: why it is left out, or nullptr */
    size_t *stages;            /* by sample: MAX_STAGES until a stage takes it */
    GStringChunk *text;
} Sorter;

static void sorter_clear(Sorter *sorter) {
    g_strfreev(sorter->counts_as);
    g_free(sorter->reasons);
    g_free(sorter->stages);
    g_string_chunk_free(sorter->text);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sorter, sorter_clear)

static const StageRule *rule_at(const Sorter *sorter, size_t stage) {
    return &g_array_index(sorter->request->stages, StageRule, stage);
}

/* The first reason that a sample is given stands. */
G_GNUC_PRINTF(3, 4)
static void leave_out(Sorter *sorter, size_t sample, const char *format, ...) {
    if (sorter->reasons[sample])
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *reason = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    sorter->reasons[sample] = g_string_chunk_insert_const(sorter->text, reason);
}

static int compare_levels(const void *a, const void *b) {
    return strcmp(((const Level *)a)->value, ((const Level *)b)->value);
}

/* `"a" (3), "b" (12)` */
static char *list_values(const Sheet *sheet, const SheetColumn *column) {
    g_autoptr(GArray) levels = sheet_levels(sheet, column);
    g_array_sort(levels, compare_levels);
    GString *list = g_string_new(levels->len ? "" : "none");
    for (size_t i = 0; i < MIN(levels->len, LISTED_VALUES); i++) {
        const Level *level = &g_array_index(levels, Level, i);
        g_string_append_printf(list, "%s\"%s\" (%zu)", i ? ", " : "", level->value, level->count);
    }
    if (levels->len > LISTED_VALUES)
        g_string_append_printf(list, " and %u more", levels->len - LISTED_VALUES);
    return g_string_free(list, FALSE);
}

static bool fail_absent(const Sheet *sheet, const SheetColumn *column, const char *value,
                        const char *field, GError **error) {
    g_autofree char *found = list_values(sheet, column);
    return fail_field(error, field, "%s: no sample has \"%s\" in column \"%s\". Its values: %s.",
                      field, value, column->name, found);
}

static bool fail_without_labels(const Sheet *sheet, GError **error) {
    if (sheet->column_count == 0)
        return fail_field(
            error, "stages",
            "The samples have no labels, so they cannot be put into stages. Give the "
            "data set a sample sheet, and list its `stages` from earliest to latest.");
    g_autofree char *list = sheet_list_columns(sheet);
    return fail_field(error, "stage_column",
                      "No column of the sample sheet is known to hold the stages. Name one in "
                      "`stage_column`, and list its `stages` from earliest to latest. The columns: "
                      "%s.",
                      list);
}

static bool check_rules(const Sorter *sorter, GError **error) {
    size_t count = sorter->request->stages ? sorter->request->stages->len : 0;
    if (count == 0 && !sorter->labels)
        return fail_without_labels(sorter->sheet, error);
    if (count == 0) {
        g_autofree char *found = list_values(sorter->sheet, sorter->labels);
        return fail_field(error, "stages",
                          "The order of the stages is not known, and is never guessed. List them "
                          "in `stages` from earliest to latest. The labels in column \"%s\": %s.",
                          sorter->labels->name, found);
    }
    if (count > MAX_STAGES)
        return fail_field(error, "stages",
                          "stages: %zu are listed, and the limit is %d. Merge neighbours with an "
                          "inner list, such as [\"I\", \"II\"].",
                          count, MAX_STAGES);
    for (size_t k = 0; k < count; k++) {
        if (rule_at(sorter, k)->labels && !sorter->labels)
            return fail_without_labels(sorter->sheet, error);
        for (size_t earlier = 0; earlier < k; earlier++)
            if (text_matches(rule_at(sorter, k)->name, rule_at(sorter, earlier)->name))
                return fail_field(error, "stages", "stages: \"%s\" is listed twice. List it once.",
                                  rule_at(sorter, k)->name);
    }
    return true;
}

/* Shortens a label's key by one step, "iia1" to "iia" to "ii". False when it is no substage. */
static bool to_parent_stage(char *key) {
    size_t length = strlen(key);
    bool numbered = length > 0 && g_ascii_isdigit(key[length - 1]);
    if (length < (numbered ? 3U : 2U))
        return false;
    size_t letter = length - (numbered ? 2 : 1), stem = letter - (key[letter - 1] == ' ');
    if (!strchr("abc", key[letter]) || !strchr("iv0123456789", key[stem - 1]))
        return false;
    key[numbered ? length - 1 : stem] = '\0';
    return true;
}

static void add_keys(GHashTable *keys, GStrv texts) {
    for (; texts && *texts; texts++)
        g_hash_table_add(keys, text_key(*texts));
}

static GHashTable *key_set_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
}

/* Finds the listed label that each sample has, and refuses one that no sample has. */
static bool match_labels(Sorter *sorter, GError **error) {
    g_autoptr(GHashTable) listed = key_set_new();
    g_autoptr(GHashTable) found = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t k = 0; k < sorter->request->stages->len; k++)
        add_keys(listed, rule_at(sorter, k)->labels);
    for (size_t s = 0; s < sorter->sheet->sample_count; s++) {
        const char *label = sorter->labels ? sorter->labels->cells[s] : nullptr;
        char *key = sorter->counts_as[s] = text_key(label ? label : "");
        while (*key && !g_hash_table_contains(listed, key))
            if (!to_parent_stage(key))
                *key = '\0';
        if (*key)
            g_hash_table_add(found, key);
    }
    for (size_t k = 0; sorter->labels && k < sorter->request->stages->len; k++)
        for (GStrv label = rule_at(sorter, k)->labels; label && *label; label++) {
            g_autofree char *key = text_key(*label);
            if (!g_hash_table_contains(found, key))
                return fail_absent(sorter->sheet, sorter->labels, *label, "stages", error);
        }
    return true;
}

/* Sets failed[sample] to the column of the first condition that the sample fails, if any. */
static bool test_conditions(const Sheet *sheet, const GArray *conditions, const char *field,
                            const SheetColumn **failed, GError **error) {
    for (size_t i = 0; conditions && i < conditions->len; i++) {
        const Condition *condition = &g_array_index(conditions, Condition, i);
        const SheetColumn *column = sheet_require(sheet, condition->column, field, error);
        if (!column)
            return false;
        g_autoptr(GHashTable) allowed = key_set_new();
        g_autoptr(GHashTable) found = key_set_new();
        add_keys(allowed, condition->values);
        for (size_t s = 0; s < sheet->sample_count; s++) {
            g_autofree char *key = column->cells[s] ? text_key(column->cells[s]) : nullptr;
            if (key && g_hash_table_contains(allowed, key))
                g_hash_table_add(found, g_steal_pointer(&key));
            else if (!failed[s])
                failed[s] = column;
        }
        for (GStrv value = condition->values; *value; value++) {
            g_autofree char *key = text_key(*value);
            if (!g_hash_table_contains(found, key))
                return fail_absent(sheet, column, *value, field, error);
        }
    }
    return true;
}

static void leave_out_by_column(Sorter *sorter, size_t sample, const SheetColumn *column,
                                const char *parameter) {
    if (column->cells[sample])
        leave_out(sorter, sample, "%s is \"%s\", which `%s` does not take", column->name,
                  column->cells[sample], parameter);
    else
        leave_out(sorter, sample, "%s is not known", column->name);
}

static bool exclude_named(Sorter *sorter, GError **error) {
    const Sheet *sheet = sorter->sheet;
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t s = 0; s < sheet->sample_count; s++)
        g_hash_table_insert(places, (void *)sheet->samples[s], GSIZE_TO_POINTER(s));
    for (const char *const *name = sorter->request->exclude_samples; name && *name; name++) {
        g_autofree char *trimmed = g_strstrip(g_strdup(*name));
        void *place;
        if (!g_hash_table_lookup_extended(places, *name, nullptr, &place) &&
            !g_hash_table_lookup_extended(places, trimmed, nullptr, &place))
            return fail_field(error, "exclude_samples",
                              "exclude_samples: the data set has no sample \"%s\". The nearest "
                              "name is \"%s\".",
                              *name, text_nearest(*name, sheet->samples, sheet->sample_count));
        leave_out(sorter, GPOINTER_TO_SIZE(place), "the name is in `exclude_samples`");
    }
    return true;
}

static bool apply_where(Sorter *sorter, GError **error) {
    size_t count = sorter->sheet->sample_count;
    g_autofree const SheetColumn **failed = g_new0(const SheetColumn *, count);
    if (!test_conditions(sorter->sheet, sorter->request->where, "where", failed, error))
        return false;
    for (size_t s = 0; s < count; s++)
        if (failed[s])
            leave_out_by_column(sorter, s, failed[s], "where");
    return true;
}

/* Gives each sample the first stage that takes it, even one that is left out for another reason. */
static bool apply_rules(Sorter *sorter, GError **error) {
    size_t count = sorter->sheet->sample_count;
    g_autofree const SheetColumn **obstacle = g_new0(const SheetColumn *, count);
    for (size_t s = 0; s < count; s++)
        sorter->stages[s] = MAX_STAGES;
    for (size_t k = 0; k < sorter->request->stages->len; k++) {
        const StageRule *rule = rule_at(sorter, k);
        g_autofree const SheetColumn **failed = g_new0(const SheetColumn *, count);
        g_autoptr(GHashTable) labels = key_set_new();
        add_keys(labels, rule->labels);
        if (!test_conditions(sorter->sheet, rule->where, "stages", failed, error))
            return false;
        for (size_t s = 0; s < count; s++) {
            if (rule->labels && !g_hash_table_contains(labels, sorter->counts_as[s]))
                obstacle[s] = *sorter->counts_as[s] ? obstacle[s] : sorter->labels;
            else if (failed[s])
                obstacle[s] = rule->labels || !obstacle[s] ? failed[s] : obstacle[s];
            else
                sorter->stages[s] = MIN(sorter->stages[s], k);
        }
    }
    for (size_t s = 0; s < count; s++)
        if (sorter->stages[s] == MAX_STAGES && obstacle[s])
            leave_out_by_column(sorter, s, obstacle[s], "stages");
    return true;
}

static int compare_names(const void *a, const void *b, void *names) {
    return strcmp(((const char **)names)[*(const size_t *)a],
                  ((const char **)names)[*(const size_t *)b]);
}

/* `3 because ...; 1 because ...` of the samples left out of one stage, or of all (SIZE_MAX). */
static char *tally_reasons(const Sorter *sorter, const size_t *by_name, size_t stage) {
    g_autoptr(GHashTable) counts = g_hash_table_new(nullptr, nullptr);
    g_autoptr(GPtrArray) reasons = g_ptr_array_new();
    for (size_t i = 0; i < sorter->sheet->sample_count; i++) {
        void *reason = (void *)sorter->reasons[by_name[i]];
        if (!reason || (stage != SIZE_MAX && sorter->stages[by_name[i]] != stage))
            continue;
        size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(counts, reason));
        if (g_hash_table_insert(counts, reason, GSIZE_TO_POINTER(count + 1)))
            g_ptr_array_add(reasons, reason);
    }
    GString *tally = g_string_new("");
    for (size_t i = 0; i < MIN(reasons->len, LISTED_IN_NOTES); i++)
        g_string_append_printf(tally, "%s%zu because %s", i ? "; " : "",
                               GPOINTER_TO_SIZE(g_hash_table_lookup(counts, reasons->pdata[i])),
                               (const char *)reasons->pdata[i]);
    if (reasons->len > LISTED_IN_NOTES)
        g_string_append(tally, "; and others");
    return g_string_free(tally, FALSE);
}

static bool check_size(const Sorter *sorter, const size_t *by_name, size_t stage, size_t size,
                       size_t least, GError **error) {
    if (size >= least)
        return true;
    const char *name = rule_at(sorter, stage)->name;
    g_autofree char *tally = tally_reasons(sorter, by_name, stage);
    if (size == 0 && !*tally)
        return fail_field(error, "stages",
                          "stages: \"%s\" takes no sample: none meets all its conditions, or an "
                          "earlier stage has taken those that do. Change or remove it.",
                          name);
    return fail_field(
        error, "stages",
        "stages: \"%s\" has %zu sample%s, and needs at least %zu.%s%s%s Merge it with "
        "a neighbour through an inner list, or remove it.",
        name, size, plural(size), least, *tally ? " Left out of it: " : "", tally,
        *tally ? "." : "");
}

static void note_substages(const Sorter *sorter, const Design *design, Report *report) {
    g_autoptr(GPtrArray) substages = g_ptr_array_new();
    for (size_t p = 0; sorter->labels && p < design->sample_count; p++) {
        size_t s = design->columns[p];
        if (!rule_at(sorter, sorter->stages[s])->labels)
            continue;
        const char *label = sorter->labels->cells[s];
        if (!text_matches(label, sorter->counts_as[s]) &&
            !g_ptr_array_find_with_equal_func(substages, label, g_str_equal, nullptr))
            g_ptr_array_add(substages, (void *)label);
    }
    g_autofree char *list =
        text_list((const char **)substages->pdata, substages->len, LISTED_VALUES);
    if (substages->len)
        report_note(report, "Substages count under their stage: %s.", list);
}

static void report_left_out(const Sorter *sorter, const size_t *by_name, size_t count,
                            Report *report) {
    const Sheet *sheet = sorter->sheet;
    for (size_t i = 0; i < sheet->sample_count; i++)
        if (sorter->reasons[by_name[i]])
            report_exclude(report, "sample", sheet->samples[by_name[i]],
                           sorter->reasons[by_name[i]]);
    g_autofree char *tally = tally_reasons(sorter, by_name, SIZE_MAX);
    if (count)
        report_note(report, "Left out %zu of %zu samples: %s.", count, sheet->sample_count, tally);
}

static Design *make_design(const Sorter *sorter, size_t least, Report *report, GError **error) {
    size_t count = sorter->sheet->sample_count, stage_count = sorter->request->stages->len;
    size_t sizes[MAX_STAGES] = {}, filled[MAX_STAGES] = {};
    g_autofree size_t *by_name = g_new(size_t, count);
    for (size_t s = 0; s < count; s++) {
        by_name[s] = s;
        if (!sorter->reasons[s])
            sizes[sorter->stages[s]]++;
    }
    g_qsort_with_data(by_name, (int)count, sizeof(size_t), compare_names, sorter->sheet->samples);
    for (size_t k = 0; k < stage_count; k++)
        if (!check_size(sorter, by_name, k, sizes[k], least, error))
            return nullptr;

    Design *design = design_from_sizes(sizes, stage_count);
    for (size_t k = 0; k < stage_count; k++) {
        g_free(design->stage_names[k]);
        design->stage_names[k] = g_strdup(rule_at(sorter, k)->name);
    }
    for (size_t i = 0; i < count; i++) {
        size_t s = by_name[i], k = sorter->stages[s];
        if (!sorter->reasons[s])
            design->columns[design->stage_starts[k] + filled[k]++] = s;
    }
    note_substages(sorter, design, report);
    report_left_out(sorter, by_name, count - design->sample_count, report);
    return design;
}

Design *assign_stages(const Sheet *sheet, const DesignRequest *request, const GPtrArray *needed,
                      Report *report, GError **error) {
    size_t count = sheet->sample_count;
    g_auto(Sorter) sorter = {.sheet = sheet,
                             .request = request,
                             .counts_as = g_new0(char *, count + 1),
                             .reasons = g_new0(const char *, count),
                             .stages = g_new0(size_t, count),
                             .text = g_string_chunk_new(1024)};
    if (request->stage_column) {
        sorter.labels = sheet_require(sheet, request->stage_column, "stage_column", error);
        if (!sorter.labels)
            return nullptr;
    }
    if (!check_rules(&sorter, error) || !match_labels(&sorter, error) ||
        !exclude_named(&sorter, error) || !apply_where(&sorter, error) ||
        !apply_rules(&sorter, error))
        return nullptr;
    for (size_t c = 0; needed && c < needed->len; c++) {
        const SheetColumn *column = needed->pdata[c];
        for (size_t s = 0; s < count; s++)
            if (!column->cells[s])
                leave_out(&sorter, s, "%s is not known", column->name);
    }
    return make_design(&sorter, MAX(request->min_stage_size, 1), report, error);
}
