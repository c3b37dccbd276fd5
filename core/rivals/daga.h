/* DAGA (Yoon et al. 2006): z_late / z_early, against one null for all pairs. */
#pragma once

#include "core/pairs/search.h"

/* The null is the ratio of two independent normal variables, fitted to the z of all pairs. */
typedef struct {
    double mean[STAGES], sd[STAGES];
} DagaNull;

/* It measures the score itself, so its bar is 1. */
typedef struct {
    Statistic base;
    DagaNull null;
    double low, high; /* the null's quantiles at alpha / 2 and 1 - alpha / 2 */
    double origin;    /* from which a score counts: 0 if that lies between them, else the median */
} DagaStatistic;

DagaStatistic daga_statistic(DagaNull null, double alpha);

/* In the details, `statistic` is the ratio. */
bool daga_run(const PairData *data, const SearchOptions *options, Task task, Found *found,
              DagaStatistic *daga, GError **error);
