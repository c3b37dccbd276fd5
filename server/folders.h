/* Files and folders, as far as GLib leaves them to us. */
#pragma once

#include "core/base/error.h"

/* Removes a folder and all that is in it, without following links. nullptr does nothing. */
void folder_remove(const char *path);

/* From errno: "Could not `verb` `path`: ...". Returns false. */
bool fail_path(GError **error, const char *verb, const char *path);
