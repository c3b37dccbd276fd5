/* Folds for cross-validation. */
#pragma once

#include "core/base/random.h"

/* Sets folds[i], below `fold_count`, for each of `count` samples. Samples of one group (a number
 * below `count`) share a fold, and each stratum (a small number) is spread as evenly as that
 * allows. Either array may be nullptr. No fold is empty while there are at least as many groups. */
void assign_folds(size_t count, const size_t *strata, const size_t *groups, size_t fold_count,
                  Random *random, size_t *folds);
