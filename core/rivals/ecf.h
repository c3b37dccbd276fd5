/* The expected conditional F statistic (Lai et al. 2004): how far apart the two stages' regression
 * lines of one gene on another lie. A pair's statistic is the lower of its two orders. */
#pragma once

#include "core/pairs/search.h"

/* Its constants are the stages' shares of the samples. */
typedef struct {
    Statistic base;
    double *null; /* simulated values of one order, rising */
    size_t null_count;
} EcfStatistic;

/* Without a null yet. `sizes` are those of pair_sizes. */
EcfStatistic ecf_statistic(const size_t sizes[STAGES]);
/* ECF(Y|X). */
double ecf_of_order(const Statistic *statistic, const double r[STAGES], const Moments *x,
                    const Moments *y);

bool ecf_run(const PairData *data, const SearchOptions *options, Task task, Found *found,
             GError **error);
