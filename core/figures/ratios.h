/* A gene's observed ratios beside its fitted null. */
#pragma once

#include "core/pairs/labelling.h"
#include "core/sig/sig.h"

enum { RATIO_BINS = 80 };

/* One gene's signed ratios with all its partners, in equal bins from -reach to reach. */
typedef struct {
    double reach;
    size_t observed[RATIO_BINS];
    double fitted[RATIO_BINS]; /* the partners that the null expects */
    size_t outside;            /* the partners that fall in no bin */
    size_t beyond_bar;
} RatioHistogram;

RatioHistogram ratio_histogram(const Labelling *labelling, size_t gene, const Statistic *sig,
                               const Null *null, Direction direction, double bar);

/* Where a bin starts, and the one before it ends. */
static inline double ratio_bin_edge(const RatioHistogram *histogram, size_t bin) {
    return histogram->reach * (2 * (double)bin / RATIO_BINS - 1);
}
