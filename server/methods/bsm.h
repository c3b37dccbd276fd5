/* BSM's descriptor, for the methods and figures that build on its jobs. */
#pragma once

#include "core/bsm/bsm.h"
#include "server/methods/run.h"

extern const Method bsm_method;
