#include "core/signature/centroid.h"

#include <math.h>
#include <string.h>

#include "core/base/memory.h"

typedef struct {
    double sum, count;
} Total;

static void fill_terms(const double *values, const Distances *distances, Split split,
                       float *terms) {
    size_t stages = distances->stage_count;
    g_autofree Total *in_fold = g_new0(Total, split.fold_count * stages);
    Total overall[MAX_STAGES] = {};
    for (size_t i = 0; i < split.count; i++) {
        double value = values[split.positions[i]];
        if (isnan(value))
            continue;
        Total *total = &in_fold[split.folds[i] * stages + distances->stages[i]];
        total->sum += value;
        total->count++;
        overall[distances->stages[i]].sum += value;
        overall[distances->stages[i]].count++;
    }
    /* A gene says nothing about a sample that lacks it, nor where a stage has no centroid. */
    for (size_t i = 0; i < split.count; i++) {
        const Total *own = &in_fold[split.folds[i] * stages];
        bool usable = !isnan(values[split.positions[i]]);
        for (size_t k = 0; k < stages; k++)
            usable &= overall[k].count > own[k].count;
        for (size_t k = 0; usable && k < stages; k++) {
            double centroid = (overall[k].sum - own[k].sum) / (overall[k].count - own[k].count);
            double offset = values[split.positions[i]] - centroid;
            terms[k * split.count + i] = (float)(offset * offset);
        }
    }
}

Distances *distances_new(const Matrix *matrix, const Design *design, const GArray *rows,
                         Split split, GError **error) {
    size_t width = split.count * design->stage_count;
    g_autoptr(Distances) distances = g_new(Distances, 1);
    *distances = (Distances){rows->len, split.count, design->stage_count,
                             g_new(size_t, split.count), try_new(float, rows->len *width, error)};
    if (!distances->terms)
        return nullptr;
    for (size_t i = 0; i < split.count; i++)
        distances->stages[i] = design_stage_of(design, split.positions[i]);
    for (size_t gene = 0; gene < rows->len; gene++)
        fill_terms(matrix_row(matrix, g_array_index(rows, size_t, gene)), distances, split,
                   distances->terms + gene * width);
    return g_steal_pointer(&distances);
}

void distances_free(Distances *distances) {
    if (!distances)
        return;
    g_free(distances->stages);
    g_free(distances->terms);
    g_free(distances);
}

void distances_sum(const Distances *distances, const size_t *genes, size_t count,
                   float *restrict sums) {
    size_t width = distances->sample_count * distances->stage_count;
    memset(sums, 0, width * sizeof *sums);
    for (size_t g = 0; g < count; g++) {
        const float *terms = distances->terms + genes[g] * width;
        for (size_t i = 0; i < width; i++)
            sums[i] += terms[i];
    }
}

size_t nearest_stage(const Distances *distances, const float *sums, size_t sample) {
    size_t nearest = 0, samples = distances->sample_count;
    for (size_t k = 1; k < distances->stage_count; k++)
        if (sums[k * samples + sample] < sums[nearest * samples + sample])
            nearest = k;
    return nearest;
}
