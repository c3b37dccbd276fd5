/* What kind of values a matrix holds, and how much of them each sample has. */
#pragma once

#include <math.h>

#include "core/prep/prepare.h"

typedef struct {
    double minimum, maximum;
    size_t present, at_minimum;
    bool whole;   /* false where it, or a sample near it, holds a fraction */
    double total; /* with the logarithm undone; no use on SCALE_OTHER */
} SampleSummary;

/* One summary for each sample; the caller frees them. Replaces SCALE_AUTO, and refuses a given
 * scale that the values cannot be on. */
SampleSummary *settle_scale(const Matrix *matrix, Scale *scale, Task task, GError **error);

/* "linear", and so on: as the parameter spells them. */
const char *scale_name(Scale scale);

static inline double without_logarithm(double value, Scale scale) {
    return scale == SCALE_LOG2_PLUS_1 ? exp2(value) - 1 : value;
}

static inline double log_cpm(double linear_value, double total) {
    return log2(1 + 1e6 * linear_value / total);
}
