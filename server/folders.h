/* Files and folders, as far as GLib leaves them to us. */
#pragma once

#include <stdio.h>

#include "core/base/error.h"

/* Removes a folder and all that is in it, without following links. nullptr does nothing. */
void folder_remove(const char *path);

/* A new private file in `folder`, open for writing and reading; nullptr with errno. The caller
 * frees *path. */
FILE *folder_new_file(const char *folder, char **path);

/* From errno: "Could not `verb` `path`: ...". Returns false. */
bool fail_path(GError **error, const char *verb, const char *path);
