/* What store.c, which keeps the connections, shares with the files that use them. */
#pragma once

#include "server/store/sql.h"

/* Waits for the writer's turn, or gives a reader's connection. */
sqlite3 *store_borrow(Store *store, bool writes, GError **error);
void store_return(Store *store, sqlite3 *connection);
bool store_is_temporary(const Store *store);

/* Before a commit that makes the database grow: has the disk set that room aside, or fails the
 * transaction. A log that cannot be copied into the database blocks every write, even a deletion.
 */
void store_claim_room(Store *store, Transaction *transaction);

/* The connection's last failure as an error. Returns false. */
bool fail_sqlite(GError **error, sqlite3 *connection);

/* Applies the migrations that the database lacks. */
bool store_migrate(Store *store, GError **error);

/* The thread that looks after the write-ahead log, and gives free pages back to the disk. */
typedef struct Upkeep Upkeep;

/* Takes `connection`, and watches the commits of `writer`. */
Upkeep *upkeep_start(Store *store, sqlite3 *connection, sqlite3 *writer);
void upkeep_stop(Upkeep *upkeep);
void upkeep_purge(Upkeep *upkeep);
