/* The data folder and its SQLite database. Any thread may use a Store: readers each get a
 * connection, and writers take turns at one. */
#pragma once

#include "core/base/error.h"
#include "server/json.h"

typedef struct Store Store;

/* Makes the folder if need be, claims it for this process, and brings the database up to date.
 * A process has one Store at a time. */
Store *store_open(const char *folder, GError **error);
/* The same for a folder that is thrown away afterwards: nothing waits for the disk. */
Store *store_open_temporary(const char *folder, GError **error);
void store_close(Store *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Store, store_close)

/* For uploads and exports in progress: as private as the database, and emptied at each start. */
const char *store_scratch_folder(const Store *store);

/* Removes every copy of what has been deleted, and gives its room back. Where a backup or a full
 * disk prevents that, it is tried again until it succeeds. */
void store_purge(Store *store);
