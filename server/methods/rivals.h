/* The pair methods that SIG is compared with. */
#pragma once

#include "server/methods/pairs.h"

extern const Method fisher_method, ecf_method, daga_method;
extern const ResultTable daga_null_table;
