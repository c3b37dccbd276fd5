#include "server/store/connection.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <pthread.h>
#include <sys/file.h>
#include <unistd.h>

#include "core/data/matrix.h"

enum { BUSY_MILLISECONDS = 30000, PURGE_MILLISECONDS = 2000, IDLE_READERS = 16 };

struct Store {
    char *path, *scratch;
    int folder_lock;
    bool is_temporary;
    sqlite3 *writer;

    pthread_mutex_t lock;
    pthread_cond_t turn_passed;
    /* Writers are served in order, so a long run of batches cannot shut out a request. */
    uint64_t next_ticket, serving;
    GPtrArray *idle_readers;
};

bool fail_sqlite(GError **error, sqlite3 *connection) {
    int code = sqlite3_errcode(connection), cause = sqlite3_system_errno(connection);
    bool no_room = cause == ENOSPC || cause == EDQUOT || cause == EFBIG;
    if (code == SQLITE_FULL || ((code == SQLITE_IOERR || code == SQLITE_CANTOPEN) && no_room))
        return fail(error, ERROR_DISK_FULL,
                    "The disk of the data folder is full. Make room on it, and try again.");
    if (code == SQLITE_NOMEM)
        return fail(error, ERROR_NO_MEMORY, "There is not enough memory for the database.");
    if (code == SQLITE_BUSY)
        return fail(error, ERROR_BUSY, "Another program holds the database locked. Try again.");
    if (sqlite3_extended_errcode(connection) == SQLITE_CONSTRAINT_FOREIGNKEY)
        return fail(error, ERROR_CONFLICT,
                    "The data set was changed or deleted in the meantime. Try again.");
    return fail(error, ERROR_INTERNAL, "The database failed: %s.", sqlite3_errmsg(connection));
}

static void sql_gene_key(sqlite3_context *context, G_GNUC_UNUSED int count,
                         sqlite3_value **arguments) {
    const char *name = (const char *)sqlite3_value_text(arguments[0]);
    if (name)
        sqlite3_result_text(context, gene_key(name), -1, g_free);
}

static sqlite3 *connect(const Store *store, const char *settings, GError **error) {
    sqlite3 *connection = NULL;
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
    if (sqlite3_open_v2(store->path, &connection, flags, NULL) != SQLITE_OK ||
        sqlite3_busy_timeout(connection, BUSY_MILLISECONDS) != SQLITE_OK ||
        sqlite3_create_function(connection, "gene_key", 1, SQLITE_UTF8 | SQLITE_DETERMINISTIC, NULL,
                                sql_gene_key, NULL, NULL) != SQLITE_OK ||
        sqlite3_exec(connection, settings, NULL, NULL, NULL) != SQLITE_OK) {
        fail_sqlite(error, connection);
        sqlite3_close(connection);
        return NULL;
    }
    return connection;
}

sqlite3 *store_borrow(Store *store, bool writes, GError **error) {
    sqlite3 *connection = NULL;
    pthread_mutex_lock(&store->lock);
    if (writes) {
        for (uint64_t ticket = store->next_ticket++; ticket != store->serving;)
            pthread_cond_wait(&store->turn_passed, &store->lock);
        connection = store->writer;
    } else if (store->idle_readers->len) {
        connection = g_ptr_array_steal_index(store->idle_readers, store->idle_readers->len - 1);
    }
    pthread_mutex_unlock(&store->lock);
    return connection ? connection : connect(store, "PRAGMA query_only = ON", error);
}

void store_return(Store *store, sqlite3 *connection) {
    pthread_mutex_lock(&store->lock);
    if (connection == store->writer) {
        store->serving++;
        pthread_cond_broadcast(&store->turn_passed);
    } else if (store->idle_readers->len < IDLE_READERS) {
        g_ptr_array_add(store->idle_readers, connection);
    } else {
        sqlite3_close(connection);
    }
    pthread_mutex_unlock(&store->lock);
}

void store_purge_log(Store *store) {
    sqlite3 *writer = store_borrow(store, true, NULL);
    /* A slow download can keep the log in use; a later checkpoint then overwrites it. */
    sqlite3_busy_timeout(writer, PURGE_MILLISECONDS);
    sqlite3_wal_checkpoint_v2(writer, NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
    sqlite3_busy_timeout(writer, BUSY_MILLISECONDS);
    store_return(store, writer);
}

static bool claim_folder(Store *store, const char *folder, GError **error) {
    g_autofree char *action = g_strdup_printf("use the data folder %s", folder);
    if (g_mkdir_with_parents(store->scratch, 0700) != 0 ||
        (store->folder_lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC)) < 0)
        return fail_errno(error, action);
    if (flock(store->folder_lock, LOCK_EX | LOCK_NB) != 0)
        return fail(error, ERROR_CONFLICT,
                    "Another oncostage is using the data folder %s. Stop it, or choose another "
                    "--data-dir.",
                    folder);
    g_autoptr(GDir) leftovers = g_dir_open(store->scratch, 0, NULL);
    for (const char *name; leftovers && (name = g_dir_read_name(leftovers));) {
        g_autofree char *path = g_build_filename(store->scratch, name, NULL);
        g_unlink(path);
    }
    return true;
}

static Store *open_store(const char *folder, bool is_temporary, GError **error) {
    /* Everything stays in the log, and so is written only once. */
    static const char temporary_settings[] =
        "PRAGMA synchronous = OFF; PRAGMA page_size = 16384; PRAGMA journal_mode = WAL;"
        "PRAGMA wal_autocheckpoint = 0; PRAGMA foreign_keys = ON";
    /* Deleted rows are overwritten, and the pages that they free are cut off the file. */
    static const char writer_settings[] =
        "PRAGMA page_size = 16384; PRAGMA auto_vacuum = FULL; PRAGMA secure_delete = FAST;"
        "PRAGMA journal_mode = WAL; PRAGMA journal_size_limit = 67108864; PRAGMA foreign_keys = ON";
    g_autoptr(Store) store = g_new0(Store, 1);
    store->path = g_build_filename(folder, "oncostage.db", NULL);
    store->scratch = g_build_filename(folder, "oncostage.tmp", NULL);
    store->folder_lock = -1;
    store->is_temporary = is_temporary;
    store->idle_readers = g_ptr_array_new();
    pthread_mutex_init(&store->lock, NULL);
    pthread_cond_init(&store->turn_passed, NULL);
    if (!claim_folder(store, folder, error) ||
        !(store->writer =
              connect(store, is_temporary ? temporary_settings : writer_settings, error)) ||
        !store_migrate(store, error))
        return NULL;
    sqlite3_db_config(store->writer, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, is_temporary, NULL);
    return g_steal_pointer(&store);
}

Store *store_open(const char *folder, GError **error) {
    return open_store(folder, false, error);
}

Store *store_open_temporary(const char *folder, GError **error) {
    return open_store(folder, true, error);
}

bool store_is_temporary(const Store *store) {
    return store->is_temporary;
}

void store_close(Store *store) {
    if (!store)
        return;
    for (size_t i = 0; i < store->idle_readers->len; i++)
        sqlite3_close(store->idle_readers->pdata[i]);
    g_ptr_array_unref(store->idle_readers);
    sqlite3_close(store->writer);
    if (store->folder_lock >= 0)
        close(store->folder_lock);
    pthread_mutex_destroy(&store->lock);
    pthread_cond_destroy(&store->turn_passed);
    g_free(store->path);
    g_free(store->scratch);
    g_free(store);
}

const char *store_scratch_folder(const Store *store) {
    return store->scratch;
}
