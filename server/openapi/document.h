#pragma once

#include "server/json.h"

/* The OpenAPI 3.1 description of the route table and the methods. */
json_t *openapi_document(void);
