/* The statistics that follow from a gene's sums by stage. Each is NAN where it is undefined. */
#pragma once

#include "core/differential/scorer.h"

/* The statistic that shuffles are judged by. */
double statistic_of(const Scorer *scorer, const Moments *moments);
/* The textbook p-value of the t, Wilcoxon or F test, and the statistic that it belongs to. */
double textbook_p(DifferentialTest test, const Moments *moments, double *statistic);
void sam_parts(const SamScale *scale, const Moments *moments, double *numerator, double *spread);
