/* Means of values that may be missing (NAN), which stay so. */
#pragma once

#include <stddef.h>

/* NAN of no values. */
double mean_of_present(const double *values, size_t count);

/* Takes off the mean. Equal values become exactly 0. */
void subtract_mean(double *values, size_t count);
/* The same within each block. `blocks` has a number below `block_count` for each value. */
void subtract_block_means(double *values, size_t count, const size_t *blocks, size_t block_count);
