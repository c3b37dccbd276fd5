/* P-values from the statistics of all genes in all shuffles, taken as one pool. */
#pragma once

#include "core/differential/scorer.h"

/* One value of each kind for each gene, in the matrix's order. */
typedef struct {
    double *statistic, *p, *q, *samr_q, *checked_q;
} Columns;

/* From `statistic`, sets `p` of each gene that has one, and for SAM `samr_q`. */
bool pooled_p(const Scorer *scorer, const DifferentialOptions *options, Task task, Columns columns,
              GError **error);
