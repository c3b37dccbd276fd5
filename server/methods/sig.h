/* What others read of a SIG job. */
#pragma once

#include "core/sig/sig.h"
#include "server/methods/pairs.h"

extern const Method sig_method;
extern const ResultTable sig_nulls_table;

SigOptions sig_options(const Run *job);
