#pragma once

#include "core/base/task.h"
#include "core/survival/cox.h"

enum { RIDGE_FOLDS = 5 };
static_assert(MOST_VECTORS - RIDGE_FOLDS >= 0, "The folds are fitted together.");

/* The penalty with the highest cross-validated likelihood. `folds` gives each patient a fold below
 * RIDGE_FOLDS, and `room` is the terms' rough_room. Ends early once `task` is cancelled. */
double choose_penalty(const CoxModel *model, const size_t *folds, float *room, Task task);
