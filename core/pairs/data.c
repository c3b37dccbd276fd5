#include "core/pairs/data.h"

#include <math.h>
#include <string.h>

#include "core/base/memory.h"
#include "core/base/text.h"
#include "core/stats/spread.h"

/* For normal values. The mean absolute deviation stands in where the median one is 0. */
constexpr double SD_PER_MEAN_DEVIATION = 1.2533;
/* A median deviation this small beside the mean one is the rounding error of tied values. */
constexpr double LEAST_DEVIATION = 1e-9;

bool pair_sizes(const Design *design, size_t sizes[STAGES], Report *report, GError **error) {
    bool fits_blocks = false;
    for (int stage = 0; stage < STAGES; stage++) {
        Covariates covariates;
        covariates_init(&covariates, design, stage);
        size_t count = design->stage_sizes[stage], terms = covariates.term_count;
        size_t own_terms = terms - covariates.block_terms;
        fits_blocks |= own_terms < terms;
        covariates_clear(&covariates);
        const char *name = design->stage_names[stage];
        if (count < MIN_PAIR_SAMPLES + terms)
            return fail_field(error, terms ? "covariates" : "stages",
                              "Stage \"%s\" has %zu sample%s, but a correlation needs %d, and one "
                              "more for each covariate term (here %zu). Use larger stages or fewer "
                              "covariates.",
                              name, count, plural(count), MIN_PAIR_SAMPLES, terms);
        if (own_terms < design->covariate_count)
            report_note(report,
                        "In stage \"%s\", %zu of the %zu covariate terms were fitted. A term that "
                        "is constant there, or that follows from the others, is not.",
                        name, own_terms, design->covariate_count);
        sizes[stage] = count - terms;
    }
    if (fits_blocks)
        report_note(report,
                    "Each block of %d or more samples is also fitted as a covariate, so the "
                    "correlations are those within blocks.",
                    LARGE_BLOCK);
    return true;
}

bool pair_check_genes(size_t gene_count, GError **error) {
    return gene_count >= 3 ||
           fail(error, ERROR_INVALID,
                "A test of gene pairs needs at least 3 usable genes, and these samples have %zu.",
                gene_count);
}

/* Without this, a shuffle would take a change of level or spread for a correlation. */
static void remove_level_and_spread(double *values, size_t count, Ranked *scratch) {
    Spread robust = robust_spread(values, count, scratch);
    double mean_deviation = 0;
    for (size_t i = 0; i < count; i++) {
        values[i] -= robust.median;
        mean_deviation += fabs(values[i]) / (double)count;
    }
    double spread = robust.mad > LEAST_DEVIATION * mean_deviation
                        ? robust.mad
                        : SD_PER_MEAN_DEVIATION * mean_deviation;
    for (size_t i = 0; spread > 0 && i < count; i++)
        values[i] /= spread;
}

/* A power of two changes no digit, and keeps squares from overflowing whatever the unit. */
static void copy_near_one(const double *from, size_t count, double *to) {
    double peak = 0;
    for (size_t i = 0; i < count; i++)
        peak = MAX(peak, fabs(from[i]));
    int exponent;
    frexp(peak, &exponent);
    for (size_t i = 0; i < count; i++)
        to[i] = ldexp(from[i], -exponent);
}

static void store_gene(Samples *samples, size_t gene, const double *values, Ranked *sorted) {
    size_t count = samples->design->sample_count, row = gene * count;
    if (samples->values) {
        memcpy(samples->values + row, values, count * sizeof(double));
        return;
    }
    sort_present(values, count, sorted);
    for (size_t start = 0, end; start < count; start = end) {
        end = tie_end(sorted, count, start);
        for (size_t i = start; i < end; i++) {
            samples->rising[row + i] = (uint32_t)sorted[i].index;
            samples->places[row + sorted[i].index] = (Places){(uint32_t)start, (uint32_t)end};
        }
    }
}

typedef struct {
    PairData *data;
    const Matrix *matrix;
    Covariates covariates[STAGES];
} Filling;

static void fill_gene(void *context, size_t gene, [[maybe_unused]] int worker) {
    const Filling *filling = context;
    PairData *data = filling->data;
    const Design *design = data->observed.design;
    size_t count = design->sample_count;
    g_autofree double *values = g_new(double, count);
    g_autofree Ranked *sorted = g_new(Ranked, 2 * count);
    copy_near_one(matrix_row(filling->matrix, gene), count, values);
    for (int stage = 0; stage < STAGES; stage++)
        covariates_remove(&filling->covariates[stage], values + design->stage_starts[stage]);
    store_gene(&data->observed, gene, values, sorted);
    for (int stage = 0; stage < STAGES; stage++) {
        double *own = values + design->stage_starts[stage];
        covariates_reduce(&filling->covariates[stage], own);
        remove_level_and_spread(own, data->sizes[stage], sorted);
        memmove(values + data->pool.design->stage_starts[stage], own,
                data->sizes[stage] * sizeof(double));
    }
    store_gene(&data->pool, gene, values, sorted);
}

/* With every sample of the design, or only those that the covariates leave. */
static bool samples_init(Samples *samples, const Design *design, const Covariates *covariates,
                         size_t gene_count, Correlation correlation, GError **error) {
    g_autofree size_t *positions = g_new(size_t, design->sample_count);
    size_t count = 0;
    for (int stage = 0; stage < STAGES; stage++)
        for (size_t i = 0; i < design->stage_sizes[stage]; i++)
            if (!covariates || !covariates[stage].dropped[i])
                positions[count++] = design->stage_starts[stage] + i;
    samples->design = design_subset(design, positions, count);
    if (correlation == CORRELATION_PEARSON) {
        samples->values = try_new(double, gene_count *count, error);
        return samples->values;
    }
    samples->rising = try_new(uint32_t, gene_count *count, error);
    samples->places = try_new(Places, gene_count * count, error);
    return samples->rising && samples->places;
}

static void samples_clear(Samples *samples) {
    design_free(samples->design);
    g_free(samples->values);
    g_free(samples->rising);
    g_free(samples->places);
}

PairData *pair_data_new(const Matrix *matrix, const Design *design, Correlation correlation,
                        const Kernel *kernel, Task task, GError **error) {
    size_t genes = matrix->gene_count;
    if (!pair_check_genes(genes, error))
        return nullptr;
    g_autoptr(PairData) data = g_new0(PairData, 1);
    data->kernel = kernel ? kernel : kernel_best();
    data->gene_count = genes;
    if (!pair_sizes(design, data->sizes, nullptr, error))
        return nullptr;
    Filling filling = {data, matrix};
    for (int stage = 0; stage < STAGES; stage++)
        covariates_init(&filling.covariates[stage], design, stage);
    bool ok = samples_init(&data->observed, design, nullptr, genes, correlation, error) &&
              samples_init(&data->pool, design, filling.covariates, genes, correlation, error) &&
              parallel_for(task, genes, fill_gene, &filling, error);
    for (int stage = 0; stage < STAGES; stage++)
        covariates_clear(&filling.covariates[stage]);
    return ok ? g_steal_pointer(&data) : nullptr;
}

void pair_data_free(PairData *data) {
    if (!data)
        return;
    samples_clear(&data->observed);
    samples_clear(&data->pool);
    g_free(data);
}
