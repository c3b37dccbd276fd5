#include "server/store/connection.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/data/matrix.h"
#include "server/monitor.h"
#include "server/store/folder.h"

enum { BUSY_MILLISECONDS = 30000, IDLE_READERS = 32 };
#define PAGE_BYTES 16384
#define SET_PAGE_SIZE "PRAGMA page_size = " G_STRINGIFY(PAGE_BYTES) ";"

struct Store {
    char *path, *scratch;
    int folder_lock;
    bool is_temporary;
    sqlite3 *writer;
    Upkeep *upkeep;
    /* The database, or -1. Closing it drops SQLite's locks, so it outlives the connections. */
    int file;
    int64_t last_size;

    Monitor monitor;
    /* Writers are served in order, so a long run of batches cannot shut out a request. */
    uint64_t next_ticket, serving;
    GPtrArray *idle_readers;
};

static bool means_no_room(int cause) {
    return cause == ENOSPC || cause == EDQUOT || cause == EFBIG;
}

static bool fail_disk_full(GError **error) {
    return fail(error, ERROR_DISK_FULL,
                "The disk of the data folder is full. Make room on it, and try again.");
}

bool fail_sqlite(GError **error, sqlite3 *connection) {
    int code = sqlite3_errcode(connection);
    bool no_room = means_no_room(sqlite3_system_errno(connection));
    if (code == SQLITE_FULL || ((code == SQLITE_IOERR || code == SQLITE_CANTOPEN) && no_room))
        return fail_disk_full(error);
    if (code == SQLITE_NOMEM)
        return fail(error, ERROR_NO_MEMORY, "There is not enough memory for the database.");
    if (code == SQLITE_BUSY)
        return fail(error, ERROR_BUSY, "Another program holds the database locked. Try again.");
    if (code == SQLITE_NOTADB || code == SQLITE_CORRUPT)
        return fail(error, ERROR_INTERNAL,
                    "The data folder's " DATABASE_NAME " is damaged: %s. Restore a backup.",
                    sqlite3_errmsg(connection));
    if (sqlite3_extended_errcode(connection) == SQLITE_CONSTRAINT_FOREIGNKEY)
        return fail(error, ERROR_CONFLICT,
                    "The data set was changed or deleted in the meantime. Try again.");
    return fail(error, ERROR_INTERNAL, "The database failed: %s.", sqlite3_errmsg(connection));
}

static void sql_gene_key(sqlite3_context *context, [[maybe_unused]] int count,
                         sqlite3_value **arguments) {
    const char *name = (const char *)sqlite3_value_text(arguments[0]);
    if (name)
        sqlite3_result_text(context, gene_key(name), -1, g_free);
}

static sqlite3 *open_connection(const Store *store, const char *settings, GError **error) {
    sqlite3 *connection = nullptr;
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
    if (sqlite3_open_v2(store->path, &connection, flags, nullptr) != SQLITE_OK ||
        sqlite3_busy_timeout(connection, BUSY_MILLISECONDS) != SQLITE_OK ||
        sqlite3_create_function(connection, "gene_key", 1, SQLITE_UTF8 | SQLITE_DETERMINISTIC,
                                nullptr, sql_gene_key, nullptr, nullptr) != SQLITE_OK ||
        sqlite3_exec(connection, settings, nullptr, nullptr, nullptr) != SQLITE_OK) {
        fail_sqlite(error, connection);
        sqlite3_close(connection);
        return nullptr;
    }
    return connection;
}

sqlite3 *store_borrow(Store *store, bool writes, GError **error) {
    sqlite3 *connection = nullptr;
    monitor_enter(&store->monitor);
    if (writes) {
        for (uint64_t ticket = store->next_ticket++; ticket != store->serving;)
            monitor_wait(&store->monitor, NEVER);
        connection = store->writer;
    } else if (store->idle_readers->len) {
        connection = g_ptr_array_steal_index(store->idle_readers, store->idle_readers->len - 1);
    }
    monitor_leave(&store->monitor);
    return connection ? connection : open_connection(store, "PRAGMA query_only = ON", error);
}

void store_return(Store *store, sqlite3 *connection) {
    monitor_enter(&store->monitor);
    if (connection == store->writer) {
        store->serving++;
        monitor_leave_changed(&store->monitor);
        return;
    }
    if (store->idle_readers->len < IDLE_READERS)
        g_ptr_array_add(store->idle_readers, g_steal_pointer(&connection));
    monitor_leave(&store->monitor);
    sqlite3_close(connection);
}

void store_claim_room(Store *store, Transaction *transaction) {
    int64_t size = query_one_integer(query_prepare(transaction, "PRAGMA page_count")) * PAGE_BYTES;
    struct stat file;
    if (size > store->last_size && fstat(store->file, &file) == 0 && size > file.st_size &&
        fallocate(store->file, FALLOC_FL_KEEP_SIZE, file.st_size, size - file.st_size) != 0 &&
        means_no_room(errno))
        fail_disk_full(transaction_error(transaction));
    else if (size)
        store->last_size = size;
}

void store_purge(Store *store) {
    if (store->upkeep)
        upkeep_purge(store->upkeep);
}

/* Everything stays in the log, and so is written only once. */
static bool open_temporary(Store *store, GError **error) {
    store->writer =
        open_connection(store,
                        SET_PAGE_SIZE "PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL;"
                                      "PRAGMA wal_autocheckpoint = 0; PRAGMA foreign_keys = ON",
                        error);
    if (store->writer)
        sqlite3_db_config(store->writer, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true, nullptr);
    return store->writer && store_migrate(store, error);
}

static bool open_lasting(Store *store, GError **error) {
    /* Deleted rows are overwritten, and store_purge cuts the pages that they free off the file. */
#define WRITER_SETTINGS                                                                            \
    "PRAGMA secure_delete = FAST; PRAGMA journal_mode = WAL;"                                      \
    "PRAGMA journal_size_limit = 67108864; PRAGMA foreign_keys = ON"
    /* Setting these again would be a write, which a full disk may refuse. */
#define NEW_FILE_SETTINGS SET_PAGE_SIZE "PRAGMA auto_vacuum = INCREMENTAL;"
    struct stat file;
    bool is_new = stat(store->path, &file) != 0 || file.st_size == 0;
    store->writer =
        open_connection(store, is_new ? NEW_FILE_SETTINGS WRITER_SETTINGS : WRITER_SETTINGS, error);
    if (!store->writer || !store_migrate(store, error))
        return false;
    store->file = open(store->path, O_WRONLY | O_CLOEXEC);
    /* A connection finds the log at its first read. */
    sqlite3 *for_upkeep = open_connection(store, "PRAGMA user_version", error);
    store->upkeep = for_upkeep ? upkeep_start(store, for_upkeep, store->writer) : nullptr;
    return store->upkeep;
}

static Store *open_store(const char *folder, bool is_temporary, GError **error) {
    g_autoptr(Store) store = g_new(Store, 1);
    *store = (Store){.path = g_build_filename(folder, DATABASE_NAME, nullptr),
                     .scratch = g_build_filename(folder, SCRATCH_NAME, nullptr),
                     .folder_lock = folder_claim(folder, error),
                     .is_temporary = is_temporary,
                     .file = -1,
                     .monitor = MONITOR_INITIALIZER,
                     .idle_readers = g_ptr_array_new()};
    /* Counting its memory puts one lock around every allocation of every connection. */
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    /* Large sorts spill users' data into temporary files. */
    sqlite3_temp_directory = store->scratch;
    bool opened =
        store->folder_lock >= 0 && (is_temporary ? open_temporary : open_lasting)(store, error);
    return opened ? g_steal_pointer(&store) : nullptr;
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
    g_clear_pointer(&store->upkeep, upkeep_stop);
    for (size_t i = 0; i < store->idle_readers->len; i++)
        sqlite3_close(store->idle_readers->pdata[i]);
    g_ptr_array_unref(store->idle_readers);
    sqlite3_close(store->writer);
    sqlite3_temp_directory = nullptr;
    if (store->file >= 0)
        close(store->file);
    if (store->folder_lock >= 0)
        close(store->folder_lock);
    g_free(store->path);
    g_free(store->scratch);
    g_free(store);
}

const char *store_scratch_folder(const Store *store) {
    return store->scratch;
}
