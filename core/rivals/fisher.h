/* The difference of two stages' Fisher z, in standard errors, with SIG's bars and controls. */
#pragma once

#include "core/pairs/search.h"

/* `sizes` are those of pair_sizes. */
Statistic fisher_statistic(const size_t sizes[STAGES]);

bool fisher_run(const PairData *data, const SearchOptions *options, Task task, Found *found,
                GError **error);
