#include "server/store/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <string.h>
#include <sys/file.h>

/* A restored backup comes with whatever mode it was given. A folder that holds other things too,
 * such as a home folder, keeps its own. */
static void make_private(const char *folder) {
    bool only_ours = true;
    g_autoptr(GDir) entries = g_dir_open(folder, 0, nullptr);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, nullptr);
        if (g_str_has_prefix(name, DATABASE_NAME) || strcmp(name, TOKEN_NAME) == 0)
            g_chmod(path, 0600);
        else if (strcmp(name, SCRATCH_NAME) == 0 || strcmp(name, WORK_NAME) == 0)
            g_chmod(path, 0700);
        else
            only_ours = false;
    }
    if (only_ours)
        g_chmod(folder, 0700);
}

static void remove_files(const char *folder) {
    g_autoptr(GDir) entries = g_dir_open(folder, 0, nullptr);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, nullptr);
        g_unlink(path);
    }
}

int folder_claim(const char *folder, GError **error) {
    g_autofree char *scratch = g_build_filename(folder, SCRATCH_NAME, nullptr);
    g_autofree char *action = g_strdup_printf("use the data folder %s (--data-dir)", folder);
    int claim = g_mkdir_with_parents(scratch, 0700) == 0
                    ? open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC)
                    : -1;
    if (claim >= 0 && flock(claim, LOCK_EX | LOCK_NB) == 0) {
        make_private(folder);
        remove_files(scratch);
        return claim;
    }
    if (errno == EWOULDBLOCK)
        fail(error, ERROR_CONFLICT,
             "Another oncostage is using the data folder %s. Stop it, or choose another "
             "--data-dir.",
             folder);
    else
        fail_errno(error, action);
    if (claim >= 0)
        close(claim);
    return -1;
}
