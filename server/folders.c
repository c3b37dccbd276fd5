#include "server/folders.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>

static int remove_entry(const char *path, [[maybe_unused]] const struct stat *about,
                        [[maybe_unused]] int kind, [[maybe_unused]] struct FTW *walk) {
    remove(path);
    return 0;
}

void folder_remove(const char *path) {
    if (path)
        nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

bool fail_path(GError **error, const char *verb, const char *path) {
    int cause = errno;
    g_autofree char *action = g_strconcat(verb, " ", path, nullptr);
    errno = cause;
    return fail_errno(error, action);
}
