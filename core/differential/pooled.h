/* P-values from the statistics of all genes in all shuffles, taken as one pool. */
#pragma once

#include "core/differential/scorer.h"

/* Sets `p` of each gene that has one of the observed `statistics`, and for SAM `samr_q`. */
bool pooled_p(const Scorer *scorer, const DifferentialOptions *options, const double *statistics,
              Task task, double *p, double *samr_q, GError **error);
