#include "server/store/backup.h"

#include <glib/gstdio.h>
#include <sqlite3.h>

#include "server/folders.h"
#include "server/store/folder.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3, sqlite3_close)

/* Unlike SQLite's backup calls, VACUUM INTO leaves out free pages and what they once held. */
static bool copy_database(const char *source, const char *target, GError **error) {
    g_autoptr(sqlite3) connection = nullptr;
    char *sql = sqlite3_mprintf("PRAGMA busy_timeout = 30000; VACUUM INTO %Q", target);
    bool copied =
        sqlite3_open_v2(source, &connection, SQLITE_OPEN_READWRITE, nullptr) == SQLITE_OK &&
        sqlite3_exec(connection, sql, nullptr, nullptr, nullptr) == SQLITE_OK;
    sqlite3_free(sql);
    return copied || fail(error, ERROR_INTERNAL, "Could not copy %s: %s.", source,
                          sqlite3_errmsg(connection));
}

bool backup_write(const char *folder, const char *path, GError **error) {
    g_autofree char *source = g_build_filename(folder, DATABASE_NAME, nullptr);
    if (g_access(source, R_OK) != 0)
        return fail(error, ERROR_INVALID,
                    "There is no %s that this user can read. Name the daemon's folder with "
                    "--data-dir.",
                    source);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return fail(error, ERROR_INVALID, "%s exists already. Name a new file.", path);
    g_autofree char *partial = g_strconcat(path, ".partial-XXXXXX", nullptr);
    int file = g_mkstemp(partial);
    if (file < 0)
        return fail_path(error, "write", path);
    /* VACUUM INTO does not sync what it writes. */
    bool written = copy_database(source, partial, error) &&
                   ((fsync(file) == 0 && g_rename(partial, path) == 0 && fsync(file) == 0) ||
                    fail_path(error, "write", path));
    close(file);
    if (!written)
        g_unlink(partial);
    return written;
}
