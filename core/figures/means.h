/* The mean value of a gene, or of a group of genes, in each stage. */
#pragma once

#include "core/prep/design.h"

/* Starts zeroed. */
typedef struct {
    double sums[MAX_STAGES];
    size_t counts[MAX_STAGES];
} StageMeans;

/* Adds one gene's values, which are in the design's order. Missing ones are skipped. */
void stage_means_add(StageMeans *means, const Design *design, const double *values);
/* NAN where the stage has no value. */
double stage_mean(const StageMeans *means, size_t stage);
