/* Of the pair methods that SIG is compared with, what others read of a DAGA job. */
#pragma once

#include "server/methods/pairs.h"

extern const Method daga_method;
extern const ResultTable daga_null_table;
