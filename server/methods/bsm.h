/* BSM's descriptor, for its figures. */
#pragma once

#include "server/methods/method.h"

extern const Method bsm_method;
