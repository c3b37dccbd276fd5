/* What others read of a SIG job. */
#pragma once

#include "core/sig/sig.h"
#include "server/methods/pairs.h"

extern const Method sig_method;
extern const ResultTable sig_nulls_table;
/* By Direction. */
extern const char *const direction_names[];

SigOptions sig_options(const Run *job);
