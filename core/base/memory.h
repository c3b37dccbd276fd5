/* GLib aborts when memory runs out, so whatever grows with the cells of a matrix, or with pairs of
 * genes, is allocated here. Small things, and one value per gene or sample, use g_new. */
#pragma once

#include "core/base/error.h"

/* Zeroed; release with g_free. nullptr with ERROR_NO_MEMORY. Does nothing once *error is set, so
 * that a run of allocations needs one check, of the last. */
void *try_allocate(size_t count, size_t size, GError **error);
#define try_new(Type, count, error) ((Type *)try_allocate(count, sizeof(Type), error))
