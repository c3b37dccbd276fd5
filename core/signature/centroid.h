/* The nearest-centroid classifier. A sample's squared distance to a centroid is a sum over genes,
 * so each gene's terms are worked out once, and any signature is judged by adding them up. */
#pragma once

#include "core/data/matrix.h"
#include "core/prep/design.h"

/* Samples, each with the fold that is left out of the centroids that it is compared with. */
typedef struct {
    size_t count, fold_count;
    const size_t *positions, *folds;
} Split;

typedef struct {
    size_t gene_count, sample_count, stage_count;
    size_t *stages; /* by sample of the split */
    float *terms;   /* by gene, stage and sample */
} Distances;

Distances *distances_new(const Matrix *matrix, const Design *design, const GArray *rows,
                         Split split, GError **error);
void distances_free(Distances *distances);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Distances, distances_free)

/* Fills `sums`, by stage and sample, for the given places among the distances' genes. */
void distances_sum(const Distances *distances, const size_t *genes, size_t count, float *sums);
size_t nearest_stage(const Distances *distances, const float *sums, size_t sample);
