/* JSON Schemas from the descriptors. Each function gives a new reference. */
#pragma once

#include "server/methods/parameters.h"

/* The document's named schemas: those of the resources, each method's NAME_parameters and
 * NAME_summary, and each result table's row under the name of its storage. */
json_t *named_schemas(void);

/* `as_text`: as it is written in a query or a form, and not in JSON. */
json_t *parameter_schema(const Parameter *parameter, bool as_text);
json_t *fields_schema(const Parameter *const *groups, bool as_text);
