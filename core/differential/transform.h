/* What each test does to one gene's values before it looks at the labels. */
#pragma once

#include "core/differential/differential.h"
#include "core/stats/ranks.h"

/* Changes `values`, one for each of the design's positions, in place. False for a gene that the
 * test cannot judge. `sorted` is scratch for twice as many entries. */
bool transform_gene(DifferentialTest test, const Design *design, double *values, Ranked *sorted);

/* The value above which the barcode calls a sample expressed; NAN for a gene with one mode. */
double barcode_threshold(const Ranked *sorted, size_t count);
