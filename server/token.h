/* The token of a daemon that others can reach, and that was given none. */
#pragma once

#include "core/base/error.h"

/* Reads the token at `path`, or makes one and keeps it there. The caller frees it. */
char *token_load(const char *path, bool *is_new, GError **error);
