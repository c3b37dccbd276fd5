/* The parts of SAM (Tusher, Tibshirani and Chu 2001) beyond its statistic, with the choices that
 * R's samr 3.0 makes. */
#pragma once

#include "core/differential/scorer.h"
#include "core/stats/ranks.h"

/* Sets scorer->sam. */
void sam_fit_scale(Scorer *scorer);

/* samr's q-values, by the median number of false calls. `observed` holds `count` statistics in
 * rising order; `shuffled` holds as many, also rising, for each shuffle. Sets q[observed.index]. */
void sam_median_q(const Ranked *observed, size_t count, const float *shuffled, size_t shuffle_count,
                  double null_share, double *q);
