/* The values that the pair methods correlate: as observed, and as a pool for shuffling. */
#pragma once

#include "core/base/task.h"
#include "core/data/matrix.h"
#include "core/pairs/covariates.h"
#include "core/pairs/tile.h"
#include "core/prep/design.h"

typedef enum { CORRELATION_PEARSON, CORRELATION_SPEARMAN } Correlation;

/* The places that a value and its equals take in its gene's rising order: from start to end - 1. */
typedef struct {
    uint32_t start, end;
} Places;

typedef struct {
    Design *design;
    /* Each holds one row of design->sample_count for each gene. Pearson's correlation needs the
     * values; Spearman's needs the samples in rising order, and each one's places. */
    double *values;
    uint32_t *rising;
    Places *places;
} Samples;

typedef struct Executor Executor;

typedef struct {
    const Kernel *kernel;
    Executor *executor; /* optional: see ledger.h */
    size_t gene_count;
    size_t sizes[STAGES]; /* the samples of each stage, less one for each fitted covariate term */
    Samples observed;     /* residuals, where there are covariates */
    Samples pool;         /* of `sizes` samples; each gene has lost its stages' level and spread */
} PairData;

/* Sets the sizes that PairData will have; fails where one is below MIN_PAIR_SAMPLES. */
bool pair_sizes(const Design *design, size_t sizes[STAGES], Report *report, GError **error);

bool pair_check_genes(size_t gene_count, GError **error);

/* From a prepared matrix of two stages, which it does not need afterwards. */
PairData *pair_data_new(const Matrix *matrix, const Design *design, Correlation correlation,
                        const Kernel *kernel, Task task, GError **error);
void pair_data_free(PairData *data);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PairData, pair_data_free)

static inline uint64_t pair_count(size_t gene_count) {
    return (uint64_t)gene_count * (gene_count - 1) / 2;
}
