/* The database's user_version is the number of migrations that it has had. */
#include "server/embedded.h"
#include "server/store/connection.h"

bool store_migrate(Store *store, GError **error) {
    int64_t known = 0;
    while (migration_files[known].name)
        known++;
    g_autoptr(Transaction) transaction = transaction_begin(store, WRITE);
    int64_t applied = query_one_integer(query_prepare(transaction, "PRAGMA user_version"));
    if (applied < 0)
        return fail(error, ERROR_CONFLICT,
                    "The database is damaged, or is not oncostage's. Choose another --data-dir.");
    if (applied > known)
        return fail(error, ERROR_CONFLICT,
                    "The database was written by a newer oncostage: its format is %" G_GINT64_FORMAT
                    ", and this version reads up to %" G_GINT64_FORMAT
                    ". Upgrade, or choose another --data-dir.",
                    applied, known);
    const EmbeddedFile *last = nullptr;
    while (applied < known && !transaction_has_failed(transaction)) {
        last = &migration_files[applied++];
        g_autofree char *mark = g_strdup_printf("PRAGMA user_version = %" G_GINT64_FORMAT, applied);
        sql_script(transaction, last->bytes);
        sql_script(transaction, mark);
    }
    bool last_failed = last && transaction_has_failed(transaction);
    bool migrated = transaction_end(transaction, error);
    if (last_failed)
        g_prefix_error(error, "Could not apply the migration %s. ", last->name);
    return migrated;
}
