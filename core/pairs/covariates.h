/* Takes the covariates out of one stage's values. */
#pragma once

#include "core/prep/design.h"

enum {
    MIN_PAIR_SAMPLES = 4,
    LARGE_BLOCK = 8, /* a block of this many samples is a batch, not a patient, and gets a term */
};

typedef struct {
    size_t sample_count;
    size_t term_count;  /* those that are neither constant nor collinear in this stage */
    size_t block_terms; /* of those, the ones for large blocks */
    double *basis;      /* of the centred terms: orthonormal rows */
    double *mirrors;    /* one unit vector for each term, for covariates_reduce */
    bool *dropped;      /* by sample: term_count of them are true */
} Covariates;

void covariates_init(Covariates *covariates, const Design *design, size_t stage);
void covariates_clear(Covariates *covariates);

/* Replaces the values by their least-squares residuals, unless there are no terms. */
void covariates_remove(const Covariates *covariates, double *values);

/* Residuals have lost a degree of freedom for each term, and shuffling them as they are would give
 * it back and so make the bars too low. This turns them, in place, into as many values as they have
 * freedom for, with the same correlations (Huh and Jhun's rotation). The values that stay are those
 * of the samples that are not `dropped`, each slightly moved. */
void covariates_reduce(const Covariates *covariates, double *residuals);
