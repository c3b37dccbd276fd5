#include "core/pairs/labelling.h"

#include "core/base/memory.h"

static size_t round_up(size_t value, size_t step) {
    return (value + step - 1) / step * step;
}

static void mark_stages(Labelling *labelling) {
    const Design *design = labelling->samples->design;
    for (size_t p = 0; p < design->sample_count; p++)
        labelling->is_early[labelling->order[p]] = p < design->stage_sizes[EARLY];
}

size_t labelling_bytes(size_t gene_count, size_t sample_count) {
    size_t packed = sample_count < FLOATS_FROM ? 2 : sizeof(float);
    return round_up(gene_count, STRIPE) * ((sample_count + EXACT_STEP) * (sizeof(double) + packed) +
                                           sizeof(Moments) + sizeof(Traits) / STRIPE);
}

Labelling *labelling_new(const PairData *data, const Samples *samples, GError **error) {
    const Design *design = samples->design;
    size_t rows = round_up(data->gene_count, STRIPE);
    g_autoptr(Labelling) labelling = g_new0(Labelling, 1);
    labelling->kernel = data->kernel;
    labelling->samples = samples;
    labelling->stripe_count = rows / STRIPE;
    labelling->order = g_new(size_t, design->sample_count);
    labelling->is_early = g_new(uint8_t, design->sample_count);
    for (size_t p = 0; p < design->sample_count; p++)
        labelling->order[p] = p;
    mark_stages(labelling);

    Vectors *vectors = &labelling->vectors;
    vectors->gene_count = data->gene_count;
    for (int stage = 0; stage < STAGES; stage++) {
        vectors->starts[stage] = vectors->stride;
        vectors->lengths[stage] = round_up(design->stage_sizes[stage], EXACT_STEP);
        vectors->stride += vectors->lengths[stage];
    }
    labelling->moments = g_new0(Moments, rows);
    labelling->memory = try_new(char, rows * vectors->stride * sizeof(double) + CACHE_LINE, error);
    if (!labelling->memory)
        return nullptr;
    vectors->values = cache_aligned(labelling->memory);
    return g_steal_pointer(&labelling);
}

void labelling_free(Labelling *labelling) {
    if (!labelling)
        return;
    g_free(labelling->order);
    g_free(labelling->is_early);
    g_free(labelling->moments);
    g_free(labelling->memory);
    g_free(labelling);
}

void labelling_shuffle(Labelling *labelling, uint64_t seed, uint64_t number) {
    design_shuffle(labelling->samples->design, seed, number, labelling->order);
    mark_stages(labelling);
}

/* Each of these two writes a gene's values, less any constant, into its row of the vectors.
 * A shuffled order hides from the processor that they will need the whole of a row. */

static void take_values(const Labelling *labelling, size_t gene, double *row,
                        double offsets[STAGES]) {
    const Design *design = labelling->samples->design;
    const double *values = labelling->samples->values + gene * design->sample_count;
    prefetch(values + design->sample_count, design->sample_count * sizeof(double));
    for (int stage = 0; stage < STAGES; stage++) {
        const size_t *order = labelling->order + design->stage_starts[stage];
        double *own = row + labelling->vectors.starts[stage];
        /* Less one of its own values, a constant gene is exactly 0. */
        double offset = offsets[stage] = values[order[0]];
        size_t count = design->stage_sizes[stage];
#pragma GCC unroll 4
        for (size_t i = 0; i < count; i++)
            own[i] = values[order[i]] - offset;
    }
}

/* No sorting: a rank within a stage is a count of that stage's samples along the pooled order. */
static void take_ranks(const Labelling *labelling, size_t gene, double *row, int32_t *early_below) {
    const Design *design = labelling->samples->design;
    size_t count = design->sample_count, early_count = design->stage_sizes[EARLY];
    const uint32_t *rising = labelling->samples->rising + gene * count;
    const Places *places = labelling->samples->places + gene * count;
    const uint8_t *is_early = labelling->is_early;
    prefetch(places, count * sizeof(Places));
    int32_t seen = early_below[0] = 0;
    for (size_t i = 0; i < count; i++)
        early_below[i + 1] = seen += is_early[rising[i]];
    double *late = row + labelling->vectors.starts[LATE] - early_count;
    for (size_t p = 0; p < count; p++) {
        Places own = places[labelling->order[p]];
        int32_t early = early_below[own.start] + early_below[own.end];
        if (p < early_count)
            row[p] = early;
        else
            late[p] = (int32_t)(own.start + own.end) - early;
    }
}

/* A constant gene stays 0, and so has no correlation with any other. */
static void finish_gene(Labelling *labelling, size_t gene) {
    const Vectors *vectors = &labelling->vectors;
    double *row = vectors->values + gene * vectors->stride;
    Moments *moments = &labelling->moments[gene];
    for (int stage = 0; stage < STAGES; stage++) {
        size_t count = labelling->samples->design->stage_sizes[stage];
        double mean, norm = labelling->kernel->standardize(row + vectors->starts[stage], count,
                                                           vectors->lengths[stage], &mean);
        moments->mean[stage] += mean;
        moments->sd[stage] = norm / sqrt((double)count - 1);
    }
}

static void fill_panel(Labelling *labelling, size_t panel, int32_t *scratch) {
    const Vectors *vectors = &labelling->vectors;
    size_t first = panel * PANEL, end = MIN(first + PANEL, vectors->gene_count);
    for (size_t gene = first; gene < end; gene++) {
        double *row = vectors->values + gene * vectors->stride;
        labelling->moments[gene] = (Moments){};
        if (labelling->samples->values)
            take_values(labelling, gene, row, labelling->moments[gene].mean);
        else
            take_ranks(labelling, gene, row, scratch);
    }
    for (size_t gene = first; gene < end; gene++)
        finish_gene(labelling, gene);
}

void labelling_fill_stripe(Labelling *labelling, size_t stripe) {
    g_autofree int32_t *scratch = g_new(int32_t, labelling->vectors.stride + 1);
    for (size_t place = 0; place < STRIPE_PANELS; place++)
        fill_panel(labelling, stripe * STRIPE_PANELS + place, scratch);
}

static void fill_step(void *labelling, size_t stripe, [[maybe_unused]] int worker) {
    labelling_fill_stripe(labelling, stripe);
}

Labelling *labelling_observed(const PairData *data, Task task, GError **error) {
    g_autoptr(Labelling) labelling = labelling_new(data, &data->observed, error);
    if (!labelling || !parallel_for(task, labelling->stripe_count, fill_step, labelling, error))
        return nullptr;
    return g_steal_pointer(&labelling);
}
