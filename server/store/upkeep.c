/* Copying the write-ahead log into the database costs as much as writing it did, so a thread does
 * that once the writers pause. Only when they never pause does a writer have to do it. */
#include "server/store/connection.h"

#include "server/monitor.h"

enum {
    /* In pages of 16 KiB. */
    DUE_PAGES = 1 << 8,
    MOST_PAGES = 1 << 15,
    READERS_MILLISECONDS = 200,
};
static const double PAUSE_SECONDS = 0.1, LONGEST_DELAY_SECONDS = 2, RETRY_SECONDS = 3;

struct Upkeep {
    Store *store;
    pthread_t thread;
    /* Taken after the writer's turn. SQLite would refuse a second checkpoint, and not wait. */
    pthread_mutex_t checkpointing;
    sqlite3 *connection;
    int page_limit; /* for whoever has the writer's turn */

    Monitor monitor;
    int64_t checkpoint_at, checkpoint_by, purge_at; /* NEVER when none is due */
    bool stopping;
};

static bool checkpoint(Upkeep *upkeep, int mode) {
    pthread_mutex_lock(&upkeep->checkpointing);
    int code = sqlite3_wal_checkpoint_v2(upkeep->connection, nullptr, mode, nullptr, nullptr);
    pthread_mutex_unlock(&upkeep->checkpointing);
    return code == SQLITE_OK;
}

static int note_commit(void *context, [[maybe_unused]] sqlite3 *writer,
                       [[maybe_unused]] const char *name, int pages) {
    Upkeep *upkeep = context;
    if (pages < MOST_PAGES) {
        upkeep->page_limit = MOST_PAGES;
    } else if (pages >= upkeep->page_limit) {
        /* While a backup holds the log this fails, and not every commit should wait for it. */
        upkeep->page_limit = pages + MOST_PAGES / 8;
        checkpoint(upkeep, SQLITE_CHECKPOINT_RESTART);
    }
    if (pages >= DUE_PAGES) {
        monitor_enter(&upkeep->monitor);
        upkeep->checkpoint_at = deadline_in(PAUSE_SECONDS);
        upkeep->checkpoint_by = MIN(upkeep->checkpoint_by, deadline_in(LONGEST_DELAY_SECONDS));
        monitor_leave_changed(&upkeep->monitor);
    }
    return SQLITE_OK;
}

static bool empty_log(Upkeep *upkeep) {
    /* Most of the copying can be done without holding up the writers. */
    checkpoint(upkeep, SQLITE_CHECKPOINT_PASSIVE);
    sqlite3 *writer = store_borrow(upkeep->store, true, nullptr);
    bool emptied = checkpoint(upkeep, SQLITE_CHECKPOINT_TRUNCATE);
    store_return(upkeep->store, writer);
    return emptied;
}

/* Moves a few pages from the file's end into its holes, which takes little room and little time.
 * Gives the number of free pages before that, or -1. */
static int64_t shrink(Store *store) {
    g_autoptr(Transaction) transaction = transaction_begin(store, WRITE_BATCH);
    /* A file that someone rebuilt without auto_vacuum cannot shrink. */
    int64_t free_pages = query_one_integer(query_prepare(
        transaction,
        "SELECT freelist_count FROM pragma_freelist_count, pragma_auto_vacuum WHERE auto_vacuum"));
    sql_script(transaction, "PRAGMA incremental_vacuum(256)");
    return transaction_end(transaction, nullptr) ? free_pages : -1;
}

static bool remove_free_pages(Upkeep *upkeep) {
    for (;;) {
        int64_t free_pages = shrink(upkeep->store);
        /* On a full disk, the log's room is the room that there is. */
        if (free_pages < 0 && empty_log(upkeep))
            free_pages = shrink(upkeep->store);
        if (free_pages <= 0)
            return free_pages == 0;
    }
}

void upkeep_purge(Upkeep *upkeep) {
    if (remove_free_pages(upkeep) && empty_log(upkeep))
        return;
    monitor_enter(&upkeep->monitor);
    upkeep->purge_at = deadline_in(RETRY_SECONDS);
    monitor_leave_changed(&upkeep->monitor);
}

static void *keep_up(void *argument) {
    Upkeep *upkeep = argument;
    monitor_enter(&upkeep->monitor);
    while (!upkeep->stopping) {
        int64_t now = g_get_monotonic_time();
        int64_t next = MIN(upkeep->purge_at, MIN(upkeep->checkpoint_at, upkeep->checkpoint_by));
        if (now < next) {
            monitor_wait(&upkeep->monitor, next);
            continue;
        }
        bool purges = now >= upkeep->purge_at;
        upkeep->checkpoint_at = upkeep->checkpoint_by = NEVER;
        upkeep->purge_at = purges ? NEVER : upkeep->purge_at;
        monitor_leave(&upkeep->monitor);
        if (purges)
            upkeep_purge(upkeep);
        else
            checkpoint(upkeep, SQLITE_CHECKPOINT_PASSIVE);
        monitor_enter(&upkeep->monitor);
    }
    monitor_leave(&upkeep->monitor);
    return nullptr;
}

Upkeep *upkeep_start(Store *store, sqlite3 *connection, sqlite3 *writer) {
    Upkeep *upkeep = g_new(Upkeep, 1);
    *upkeep = (Upkeep){.store = store,
                       .checkpointing = PTHREAD_MUTEX_INITIALIZER,
                       .connection = connection,
                       .page_limit = MOST_PAGES,
                       .monitor = MONITOR_INITIALIZER,
                       .checkpoint_at = NEVER,
                       .checkpoint_by = NEVER,
                       .purge_at = NEVER};
    sqlite3_busy_timeout(connection, READERS_MILLISECONDS);
    /* This replaces SQLite's own checkpoints. */
    sqlite3_wal_hook(writer, note_commit, upkeep);
    if (pthread_create(&upkeep->thread, nullptr, keep_up, upkeep) != 0)
        g_error("cannot start a thread");
    return upkeep;
}

void upkeep_stop(Upkeep *upkeep) {
    monitor_enter(&upkeep->monitor);
    upkeep->stopping = true;
    monitor_leave_changed(&upkeep->monitor);
    pthread_join(upkeep->thread, nullptr);
    sqlite3_close(upkeep->connection);
    g_free(upkeep);
}
