#include "server/folders.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>

static int remove_entry(const char *path, [[maybe_unused]] const struct stat *about,
                        [[maybe_unused]] int kind, [[maybe_unused]] struct FTW *walk) {
    remove(path);
    return 0;
}

void folder_remove(const char *path) {
    if (path)
        nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

FILE *folder_new_file(const char *folder, char **path) {
    *path = g_build_filename(folder, "file-XXXXXX", nullptr);
    int descriptor = g_mkstemp_full(*path, O_RDWR | O_CLOEXEC, 0600);
    return descriptor < 0 ? nullptr : fdopen(descriptor, "w+");
}

bool fail_path(GError **error, const char *verb, const char *path) {
    int cause = errno;
    g_autofree char *action = g_strconcat(verb, " ", path, nullptr);
    errno = cause;
    return fail_errno(error, action);
}
