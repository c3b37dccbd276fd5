#pragma once

#include "core/base/task.h"

/* Repeats a choice of genes without some of the samples, so that cross-validation can judge the
 * choice too. `held_out` has a flag for each of the caller's samples; nullptr holds none out.
 * `choose` returns an array of size_t: rows of the caller's matrix, best first. */
typedef struct {
    GArray *(*choose)(void *context, const bool *held_out, Task task, GError **error);
    void *context;
} GeneChooser;
