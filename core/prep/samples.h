/* Work on a matrix one sample at a time, although it is stored by gene. */
#pragma once

#include "core/base/task.h"
#include "core/data/matrix.h"
#include "core/stats/ranks.h"

/* Gets a sample's present values in rising order, each with its row. `column` holds all of its
 * values, by row. */
typedef void (*SampleStep)(void *context, size_t sample, const Ranked *sorted, size_t present,
                           double *column);

/* Calls `step` for each sample, on the task's threads. */
bool read_sorted_samples(const Matrix *matrix, Task task, SampleStep step, void *context,
                         GError **error);
/* The same, and what `step` leaves in `column` goes back into the matrix. */
bool rewrite_sorted_samples(Matrix *matrix, Task task, SampleStep step, void *context,
                            GError **error);
