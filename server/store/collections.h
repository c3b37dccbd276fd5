/* Stored collections of gene sets. */
#pragma once

#include "core/data/gene_sets.h"
#include "server/json.h"
#include "server/store/keys.h"

/* Returns the new id, which the caller frees. `key` may be nullptr. */
char *collections_add(Store *store, const char *name, const char *sha256, const GPtrArray *sets,
                      const json_t *notes, const RequestKey *key, GError **error);
json_t *collections_get(Store *store, const char *id, GError **error);
json_t *collections_list(Store *store, Page page, GError **error);
/* As gene_sets_new holds them. */
GPtrArray *collections_load(Store *store, const char *id, GError **error);
/* The id of the newest collection that has a set of this name; nullptr for none, or with an error.
 * The caller frees it. */
char *collections_with_set(Store *store, const char *set, GError **error);
bool collections_delete(Store *store, const char *id, GError **error);
