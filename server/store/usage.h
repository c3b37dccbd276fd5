#pragma once

#include "server/store/store.h"

/* {"jobs": {status: count}, "datasets", "database_bytes", "free_bytes"} */
json_t *store_usage(Store *store, GError **error);
