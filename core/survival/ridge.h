#pragma once

#include "core/base/task.h"
#include "core/survival/cox.h"

enum { RIDGE_FOLDS = 5 };
static_assert((int)RIDGE_FOLDS <= MOST_VECTORS);

/* The penalty with the highest cross-validated likelihood. `folds` gives each patient a fold below
 * RIDGE_FOLDS, and `room` is the terms' rough_room. Ends early once `task` is cancelled. */
double choose_penalty(const CoxModel *model, const size_t *folds, float *room, Task task);
