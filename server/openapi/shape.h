/* A shape says in a line what JSON Schema says in a page. It is JSON, with ' for ", that looks like
 * the value it describes:
 *
 *   'string' 'integer' 'number' 'boolean' 'object' 'any'    'time' is a string in RFC 3339
 *   'gain|loss'           one of these strings
 *   'Job' 'bsm_genes'     a schema of schemas.c, or a row of the result table with this storage
 *   'number?'             any of the above, or null
 *   ['number']            a list
 *   {'a':X, 'b?':X}       an object, in which b may be absent
 *   {'*':X}               an object with members of any name
 *   {'+':'Job', 'c':X}    the members of a named schema, and more
 */
#pragma once

#include "server/json.h"

/* A new schema. `named` holds the schemas that the shape may name. */
json_t *shape_schema(const char *shape, const json_t *named);

json_t *schema_reference(const char *name);
/* Takes `schema`, and gives one that also allows null. */
json_t *schema_or_null(json_t *schema);
/* An object without members, and a way to add them, which takes `member_schema`. */
json_t *schema_object(void);
void schema_add_member(json_t *schema, const char *name, json_t *member_schema, bool required);
