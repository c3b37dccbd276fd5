/* Tells which genes of a result are in a stored gene set. */
#pragma once

#include "server/store/store.h"

typedef struct SetFilter SetFilter;

/* Where `collection` is nullptr, it is the newest that has a set of this name. */
SetFilter *set_filter_new(Store *store, const char *collection, const char *name, GError **error);
void set_filter_free(SetFilter *filter);
/* Goes by the row's symbol, or by its id where that is nullptr. */
bool set_filter_passes(SetFilter *filter, const char *gene, const char *symbol);
