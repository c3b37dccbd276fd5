/* Matches a request to the sheet: which stage takes each sample, or why none does. */
#include <string.h>

#include "core/base/text.h"
#include "core/prep/design_steps.h"
#include "core/prep/placement.h"

enum { LISTED_VALUES = 30 };

typedef struct {
    const Sheet *sheet;
    const DesignRequest *request;
    const SheetColumn *labels; /* or nullptr */
    GStrv counts_as;           /* by sample: the key of the listed label that it has, or "" */
    Placement placement;
} Sorter;

static void sorter_clear(Sorter *sorter) {
    g_strfreev(sorter->counts_as);
    placement_clear(&sorter->placement);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sorter, sorter_clear)

static const StageRule *rule_at(const Sorter *sorter, size_t stage) {
    return &g_array_index(sorter->request->stages, StageRule, stage);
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

/* Refuses any of `values` whose key is not among those `found` in the column. */
static bool check_found(const Sheet *sheet, const SheetColumn *column, GStrv values,
                        GHashTable *found, const char *field, GError **error) {
    for (; values && *values; values++) {
        g_autofree char *key = text_key(*values);
        if (g_hash_table_contains(found, key))
            continue;
        g_autofree char *list = list_values(sheet, column);
        return fail_field(error, field,
                          "%s: no sample has \"%s\" in column \"%s\". Its values: %s.", field,
                          *values, column->name, list);
    }
    return true;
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
        if (!check_found(sorter->sheet, sorter->labels, rule_at(sorter, k)->labels, found, "stages",
                         error))
            return false;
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
        if (!check_found(sheet, column, condition->values, found, field, error))
            return false;
    }
    return true;
}

static void leave_out_by_column(Sorter *sorter, size_t sample, const SheetColumn *column,
                                const char *parameter) {
    if (column->cells[sample])
        leave_out(&sorter->placement, sample, "%s is \"%s\", which `%s` does not take",
                  column->name, column->cells[sample], parameter);
    else
        leave_out(&sorter->placement, sample, "%s is not known", column->name);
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
        leave_out(&sorter->placement, GPOINTER_TO_SIZE(place), "the name is in `exclude_samples`");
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
    size_t count = sorter->sheet->sample_count, *stages = sorter->placement.stages;
    /* The column to blame if no stage takes the sample. A stage with labels has the last word. */
    g_autofree const SheetColumn **obstacle = g_new0(const SheetColumn *, count);
    for (size_t k = 0; k < sorter->request->stages->len; k++) {
        const StageRule *rule = rule_at(sorter, k);
        g_autofree const SheetColumn **failed = g_new0(const SheetColumn *, count);
        g_autoptr(GHashTable) labels = key_set_new();
        add_keys(labels, rule->labels);
        if (!test_conditions(sorter->sheet, rule->where, "stages", failed, error))
            return false;
        for (size_t s = 0; s < count; s++) {
            bool has_label = !rule->labels || g_hash_table_contains(labels, sorter->counts_as[s]);
            if (has_label && !failed[s])
                stages[s] = MIN(stages[s], k);
            else if (has_label && (rule->labels || !obstacle[s]))
                obstacle[s] = failed[s];
            else if (!has_label && !*sorter->counts_as[s])
                obstacle[s] = sorter->labels;
        }
    }
    for (size_t s = 0; s < count; s++)
        if (stages[s] == NO_STAGE && obstacle[s])
            leave_out_by_column(sorter, s, obstacle[s], "stages");
    return true;
}

static void note_substages(const Sorter *sorter, const Design *design, Report *report) {
    g_autoptr(GPtrArray) substages = g_ptr_array_new();
    for (size_t p = 0; sorter->labels && p < design->sample_count; p++) {
        size_t s = design->columns[p];
        if (!rule_at(sorter, design_stage_of(design, p))->labels)
            continue;
        const char *label = sorter->labels->cells[s];
        if (!text_matches(label, sorter->counts_as[s]) &&
            !g_ptr_array_find_with_equal_func(substages, label, g_str_equal, nullptr))
            g_ptr_array_add(substages, (void *)label);
    }
    g_autofree char *list = text_list_of(substages, LISTED_VALUES);
    if (substages->len)
        report_note(report, "Substages count under their stage: %s.", list);
}

Design *assign_stages(const Sheet *sheet, const DesignRequest *request, const GPtrArray *needed,
                      Report *report, GError **error) {
    size_t count = sheet->sample_count;
    g_auto(Sorter) sorter = {.sheet = sheet,
                             .request = request,
                             .counts_as = g_new0(char *, count + 1),
                             .placement = placement_for(sheet)};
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
                leave_out(&sorter.placement, s, "%s is not known", column->name);
    }
    Design *design = placement_design(&sorter.placement, request->stages,
                                      MAX(request->min_stage_size, 1), error);
    if (!design)
        return nullptr;
    note_substages(&sorter, design, report);
    report_left_out(&sorter.placement, report);
    return design;
}
