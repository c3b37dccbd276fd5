#pragma once

#include "core/base/task.h"
#include "core/survival/cox.h"

enum { RIDGE_FOLDS = 5 };

/* The penalty with the highest cross-validated likelihood among the flagged patients (nullptr for
 * all). `folds` gives each patient a fold below RIDGE_FOLDS. Ends early once `task` is cancelled.
 */
double choose_penalty(const CoxModel *model, const bool *used, const size_t *folds, Task task);
