#pragma once

#include "core/base/error.h"

/* Copies the database of a data folder, as it is at one moment, to a new file. A daemon may be
 * using the folder. The file appears only once it is whole and on the disk. */
bool backup_write(const char *folder, const char *path, GError **error);
