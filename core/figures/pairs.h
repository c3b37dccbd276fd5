/* What the figures of a pair job show beside the pairs that it kept. */
#pragma once

#include "core/pairs/labelling.h"

/* Replaces the values by those that are correlated: their residuals, where there are covariates. */
void remove_covariates(Matrix *matrix, const Design *design);

/* The correlations of `count` pairs, drawn at random with replacement. */
void draw_correlations(const Labelling *labelling, uint64_t seed, size_t count, double *early,
                       double *late);
