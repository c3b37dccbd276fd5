#pragma once

#include "server/methods/method.h"

/* A method as /v1/methods shows it. */
json_t *describe_method(const Method *method);
