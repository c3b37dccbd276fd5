#pragma once

#include "core/stats/ranks.h"

typedef struct {
    double median;
    double mad; /* the median absolute deviation, scaled to match a normal's standard deviation */
} Spread;

/* Of the present ones of `count` values; NAN of none. `scratch` has room for 2 * count. */
Spread robust_spread(const double *values, size_t count, Ranked *scratch);
