/* Columns of the sheet as blocks and as covariates. */
#include <math.h>

#include "core/prep/design_steps.h"

enum { SAMPLES_PER_CODE = 4, MOST_TERMS = 100 };

bool add_blocks(Design *design, const SheetColumn *column, Report *report, GError **error) {
    design->blocks = g_new(size_t, design->sample_count);
    design->block_count = code_levels(design, column->cells, design->blocks);
    size_t movable = count_across_stages(design, design->blocks, design->block_count);
    if (2 * movable < design->sample_count)
        return fail_field(error, "blocks",
                          "blocks: only %zu of %zu samples share their \"%s\" with a sample of "
                          "another stage, and only those can change label, so the test would have "
                          "no power. Leave out `blocks`, or keep the blocks that span stages with "
                          "`where`.",
                          movable, design->sample_count, column->name);
    report_note(report, "Labels are shuffled within each of the %zu blocks of \"%s\".",
                design->block_count, column->name);
    return true;
}

/* A covariate's cells among the design's samples. */
typedef struct {
    const SheetColumn *column;
    size_t *codes;
    size_t level_count;
    double *values;
    bool numeric;
} Covariate;

/* Batches are often numbered, and a straight line through their numbers would leave most of their
 * effect in. A term for each number covers the straight line too. */
static bool numbers_are_codes(const Design *design, const Covariate *covariate) {
    for (size_t p = 0; p < design->sample_count; p++)
        if (covariate->values[p] != floor(covariate->values[p]))
            return false;
    return is_technical(covariate->column) ||
           covariate->level_count <= MIN(MOST_CODES, design->sample_count / SAMPLES_PER_CODE);
}

static bool read_covariate(const Design *design, const Sheet *sheet, Covariate *covariate,
                           GError **error) {
    const SheetColumn *column = covariate->column;
    size_t texts = read_numbers(design, column, covariate->values);
    covariate->level_count = code_levels(design, column->cells, covariate->codes);
    covariate->numeric = texts == 0 && !numbers_are_codes(design, covariate);
    if (texts == 0 || 2 * texts > design->sample_count || covariate->level_count <= MOST_CODES ||
        is_technical(column))
        return true;
    size_t p = 0;
    while (!isnan(covariate->values[p]))
        p++;
    return fail_field(error, "covariates",
                      "covariates: column \"%s\" holds numbers, but sample \"%s\" has \"%s\". Make "
                      "that a number or an empty cell, or name the sample in `exclude_samples`.",
                      column->name, sheet->samples[design->columns[p]],
                      column->cells[design->columns[p]]);
}

/* The terms that the covariate costs in one stage. */
static size_t terms_in_stage(const Design *design, const Covariate *covariate, size_t stage) {
    g_autofree bool *seen = g_new0(bool, covariate->level_count);
    size_t levels = 0;
    for (size_t p = design->stage_starts[stage]; p < design->stage_starts[stage + 1]; p++) {
        levels += !seen[covariate->codes[p]];
        seen[covariate->codes[p]] = true;
    }
    return covariate->numeric ? levels > 1 : levels - 1;
}

static void append_terms(Design *design, const Covariate *covariate, size_t terms) {
    size_t count = design->sample_count;
    design->covariates =
        g_renew(double, design->covariates, (design->covariate_count + terms) * count);
    for (size_t term = 0; term < terms; term++) {
        double *row = design->covariates + design->covariate_count++ * count;
        for (size_t p = 0; p < count; p++)
            row[p] = covariate->numeric ? covariate->values[p] : covariate->codes[p] == term + 1;
    }
}

/* `costs` holds the terms so far in each stage. */
static bool add_covariate(Design *design, const Covariate *covariate, size_t least, size_t *costs,
                          Report *report, GError **error) {
    const char *name = covariate->column->name;
    bool varies = false;
    for (size_t k = 0; k < design->stage_count; k++) {
        size_t terms = terms_in_stage(design, covariate, k);
        varies |= terms > 0;
        costs[k] += terms;
        if (design->stage_sizes[k] < least + costs[k])
            return fail_field(error, "covariates",
                              "covariates: with \"%s\"%s, stage \"%s\" has %zu terms to fit and "
                              "needs at least %zu samples, but has %zu. Use fewer covariates, or "
                              "give a column such as the patient as `blocks`.",
                              name, covariate->numeric ? "" : ", read as categories",
                              design->stage_names[k], costs[k], least + costs[k],
                              design->stage_sizes[k]);
    }
    if (!varies) {
        report_note(report,
                    "Covariate \"%s\" does not vary within any stage, so it adjusts nothing.",
                    name);
        return true;
    }
    size_t terms = covariate->numeric ? 1 : covariate->level_count - 1;
    if (design->covariate_count + terms > MOST_TERMS)
        return fail_field(error, "covariates",
                          "covariates: \"%s\" brings the terms to %zu, and the limit is %d. Use "
                          "fewer covariates, or merge rare categories.",
                          name, design->covariate_count + terms, MOST_TERMS);
    append_terms(design, covariate, terms);
    if (covariate->numeric)
        report_note(report, "Covariate \"%s\" enters as a number.", name);
    else
        report_note(report, "Covariate \"%s\" enters as %zu categories.", name, terms + 1);
    return true;
}

bool add_covariates(Design *design, const Sheet *sheet, const DesignRequest *request,
                    Report *report, GError **error) {
    g_autofree size_t *codes = g_new0(size_t, design->sample_count);
    g_autofree double *values = g_new0(double, design->sample_count);
    g_autoptr(GHashTable) added = g_hash_table_new(nullptr, nullptr);
    size_t costs[MAX_STAGES] = {};
    for (const char *const *name = request->covariates; name && *name; name++) {
        Covariate covariate = {
            .column = sheet_find(sheet, *name), .codes = codes, .values = values};
        if (!g_hash_table_add(added, (void *)covariate.column))
            continue;
        if (!read_covariate(design, sheet, &covariate, error) ||
            !add_covariate(design, &covariate, request->min_stage_size, costs, report, error))
            return false;
    }
    return true;
}
