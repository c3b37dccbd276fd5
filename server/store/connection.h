/* What store.c, which keeps the connections, shares with sql.c, which uses them. */
#pragma once

#include "server/store/sql.h"

/* Waits for the writer's turn, or gives a reader's connection. */
sqlite3 *store_borrow(Store *store, bool writes, GError **error);
void store_return(Store *store, sqlite3 *connection);
bool store_is_temporary(const Store *store);

/* The connection's last failure as an error. Returns false. */
bool fail_sqlite(GError **error, sqlite3 *connection);

/* Applies the migrations that the database lacks. */
bool store_migrate(Store *store, GError **error);
