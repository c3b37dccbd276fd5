/* The data folder: private to its owner, and used by one daemon at a time. */
#pragma once

#include "core/base/error.h"

/* Everything that the program keeps there begins with "oncostage.". */
#define DATABASE_NAME "oncostage.db"
#define SCRATCH_NAME "oncostage.tmp"
#define WORK_NAME "oncostage.work"
#define TOKEN_NAME "oncostage.token"

/* Makes the folder if need be, and empties its scratch folder. Gives a descriptor, which holds the
 * claim until it is closed, or -1. */
int folder_claim(const char *folder, GError **error);
