/* Checks values against their descriptions: a job's parameters, and also a request's query and
 * fields and the program's options. `groups` is a list of lists, as in Method. */
#pragma once

#include "server/json.h"
#include "server/methods/method.h"

const Parameter *parameter_find(const Parameter *const *groups, const char *name);

/* A new object with every parameter, in its checked and settled form, the defaults filled in and
 * null for the rest. `given` may be nullptr; null in it counts as not given. */
json_t *parameters_check(const Parameter *const *groups, const json_t *given, GError **error);
/* The same where each given value is a string, as in a query, a form or a command line. */
json_t *parameters_check_texts(const Parameter *const *groups, const json_t *texts, GError **error);
/* The same for a method, with the defaults of the preset that `given` names. */
json_t *method_check_parameters(const Method *method, const json_t *given, GError **error);

/* Fails naming `name`, and the nearest of the `known` names, a nullptr-ended list. */
bool fail_unknown(GError **error, const char *what, const char *name, const char *const *known);
bool fail_unknown_parameter(GError **error, const Parameter *const *groups, const char *name);
/* method_find, with that failure. */
const Method *method_require(const char *name, GError **error);

/* The place of `text` among the choices, or -1. */
int parameter_choice(const Parameter *parameter, const char *text);
/* The default as a new reference; null when there is none. */
json_t *parameter_default(const Parameter *parameter);
