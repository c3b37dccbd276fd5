/* Notes on what else could explain a difference between the stages.
 *
 * A clinical sheet has a hundred columns, so one is named only when its tie to the stages is both
 * strong and beyond chance, and those that record the processing come first. */
#include <gsl/gsl_cdf.h>
#include <math.h>

#include "core/base/text.h"
#include "core/prep/design_steps.h"
#include "core/prep/patients.h"
#include "core/stats/ranks.h"

enum { MOST_NAMED = 4 };
static const double LEAST_STRENGTH = 0.1, CHANCE = 0.01;

typedef struct {
    const char *name;
    double strength; /* the share of variation in common, less what chance gives */
    double p;
    bool complete; /* each value occurs in one stage only */
    bool technical;
} Tie;

/* Pearson's chi-square, and Cramér's V squared. */
static void test_categories(const Design *design, const size_t *codes, size_t levels, Tie *tie) {
    g_autofree double (*table)[MAX_STAGES + 1] = g_malloc0_n(levels, sizeof *table);
    double sizes[MAX_STAGES] = {}, total = 0, statistic = 0, stages = 0, cells = 0;
    for (size_t p = 0; p < design->sample_count; p++) {
        if (codes[p] == NO_LEVEL)
            continue;
        size_t stage = design_stage_of(design, p);
        cells += table[codes[p]][stage]++ == 0;
        stages += sizes[stage]++ == 0;
        table[codes[p]][MAX_STAGES]++;
        total++;
    }
    if (stages < 2 || 2 * (double)levels > total)
        return;
    for (size_t level = 0; level < levels; level++)
        for (size_t k = 0; k < design->stage_count; k++) {
            double expected = table[level][MAX_STAGES] * sizes[k] / total;
            statistic += expected > 0 ? pow(table[level][k] - expected, 2) / expected : 0;
        }
    double freedom = (double)(levels - 1) * (stages - 1);
    tie->strength = (statistic - freedom) / (total * (fmin((double)levels, stages) - 1));
    tie->p = gsl_cdf_chisq_Q(statistic, freedom);
    tie->complete = cells == (double)levels && total == (double)design->sample_count;
}

/* Kruskal and Wallis's statistic, and the share of the ranks' variance that it stands for. */
static void test_numbers(const Design *design, double *values, Tie *tie) {
    g_autofree Ranked *sorted = g_new(Ranked, 2 * design->sample_count);
    size_t present = sort_present(values, design->sample_count, sorted);
    mean_ranks(sorted, present, values);
    double total = (double)present, between = 0, stages = 0;
    for (size_t k = 0; k < design->stage_count; k++) {
        double size = 0, sum = 0;
        for (size_t p = design->stage_starts[k]; p < design->stage_starts[k + 1]; p++) {
            size += !isnan(values[p]);
            sum += isnan(values[p]) ? 0 : values[p] - (total + 1) / 2;
        }
        stages += size > 0;
        between += size > 0 ? sum * sum / size : 0;
    }
    if (stages < 2 || total <= stages)
        return;
    double statistic = 12 * between / (total * (total + 1));
    tie->strength = (statistic - stages + 1) / (total - stages);
    tie->p = gsl_cdf_chisq_Q(statistic, stages - 1);
}

static Tie measure_tie(const Design *design, const SheetColumn *column) {
    Tie tie = {.name = column->name, .p = 1, .technical = is_technical(column)};
    g_autofree size_t *codes = g_new(size_t, design->sample_count);
    g_autofree double *values = g_new(double, design->sample_count);
    size_t levels = code_levels(design, column->cells, codes), known = 0;
    for (size_t p = 0; p < design->sample_count; p++)
        known += codes[p] != NO_LEVEL;
    if (levels < 2 || 2 * known < design->sample_count)
        return tie;
    if (levels > MOST_CODES && !tie.technical && read_numbers(design, column, values) == 0)
        test_numbers(design, values, &tie);
    else
        test_categories(design, codes, levels, &tie);
    return tie;
}

static int compare_ties(const void *first, const void *second) {
    const Tie *a = first, *b = second;
    if (a->technical != b->technical)
        return a->technical ? -1 : 1;
    return (a->strength < b->strength) - (a->strength > b->strength);
}

static void add_named(GHashTable *columns, const Sheet *sheet, const char *name) {
    if (name)
        g_hash_table_add(columns, (void *)sheet_find(sheet, name));
}

/* The columns that the request already takes into account. */
static GHashTable *columns_in_use(const Sheet *sheet, const DesignRequest *request) {
    GHashTable *columns = g_hash_table_new(nullptr, nullptr);
    add_named(columns, sheet, request->stage_column);
    add_named(columns, sheet, request->blocks);
    for (const char *const *name = request->covariates; name && *name; name++)
        add_named(columns, sheet, *name);
    for (size_t k = 0; k < request->stages->len; k++) {
        const GArray *where = g_array_index(request->stages, StageRule, k).where;
        for (size_t i = 0; where && i < where->len; i++)
            add_named(columns, sheet, g_array_index(where, Condition, i).column);
    }
    return columns;
}

static void note_ties(const Design *design, const Sheet *sheet, GHashTable *skipped,
                      Report *report) {
    g_autoptr(GArray) ties = g_array_new(FALSE, FALSE, sizeof(Tie));
    for (size_t c = 0; c < sheet->column_count; c++) {
        if (g_hash_table_contains(skipped, sheet->columns[c]))
            continue;
        Tie tie = measure_tie(design, sheet->columns[c]);
        double tests = tie.technical ? 1 : (double)sheet->column_count;
        if (tie.strength >= LEAST_STRENGTH && (tie.complete || tie.p * tests <= CHANCE))
            g_array_append_val(ties, tie);
    }
    if (ties->len == 0)
        return;
    g_array_sort(ties, compare_ties);
    g_autoptr(GString) list = g_string_new("");
    for (size_t i = 0; i < MIN(ties->len, MOST_NAMED); i++) {
        const Tie *tie = &g_array_index(ties, Tie, i);
        g_string_append_printf(list, "%s\"%s\"%s", i ? ", " : "", tie->name,
                               tie->complete ? " (completely)" : "");
    }
    if (ties->len > MOST_NAMED)
        g_string_append_printf(list, " and %u more", ties->len - MOST_NAMED);
    report_note(report,
                "The sheet has %s the stages: %s. That is expected of a measure of the disease. "
                "A batch or the like can pass for an effect of stage: allow for it with `blocks` "
                "or, for gene pairs, `covariates`.",
                ties->len == 1 ? "another column that tracks" : "other columns that track",
                list->str);
}

static void note_patients(const Design *design, const Sheet *sheet, const SheetColumn *column,
                          Report *report) {
    g_auto(GStrv) patients = sheet_patients(sheet, nullptr, nullptr);
    g_autofree size_t *codes = g_new(size_t, design->sample_count);
    size_t count = code_levels(design, (const char **)patients, codes), repeated = 0;
    g_autofree size_t *samples = g_new0(size_t, count);
    for (size_t p = 0; p < design->sample_count; p++)
        repeated += ++samples[codes[p]] == 2;
    if (repeated == 0)
        return;
    g_autofree char *advice =
        2 * count_across_stages(design, codes, count) >= design->sample_count
            ? g_strdup_printf("Set `blocks` to \"%s\" to compare within patients.",
                              column ? column->name : "patient")
            : g_strdup("Too few are paired across stages for `blocks`; `exclude_samples` can "
                       "leave one sample for each.");
    report_note(report, "%zu patient%s several samples, which are treated as independent. %s",
                repeated, repeated == 1 ? " has" : "s have", advice);
}

void note_confounders(const Design *design, const Sheet *sheet, const DesignRequest *request,
                      Report *report) {
    if (!report)
        return;
    const SheetColumn *patients = find_patient_column(sheet);
    g_autoptr(GHashTable) skipped = columns_in_use(sheet, request);
    g_hash_table_add(skipped, (void *)patients);
    note_ties(design, sheet, skipped, report);
    if (!request->blocks)
        note_patients(design, sheet, patients, report);
}
