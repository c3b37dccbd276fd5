/* GLib aborts when memory runs out, so whatever grows with the cells of a matrix, or with pairs of
 * genes, is allocated here. Small things, and one value per gene or sample, use g_new. */
#pragma once

#include <stdint.h>

#include "core/base/error.h"
#include "core/base/vectors.h"

/* Zeroed; release with g_free. nullptr with ERROR_NO_MEMORY. Does nothing once *error is set, so
 * that a run of allocations with an `error` needs one check, of the last. */
void *try_allocate(size_t count, size_t size, GError **error);
#define try_new(Type, count, error) ((Type *)try_allocate(count, sizeof(Type), error))

/* For memory from g_try_realloc; try_allocate does it itself. Faulting a matrix in by small pages
 * takes as long as most work on it. */
void prefer_huge_pages(void *memory);

enum { CACHE_LINE = 64 };

INLINED void prefetch(const void *memory, size_t bytes) {
    for (size_t i = 0; i < bytes; i += CACHE_LINE)
        __builtin_prefetch((const char *)memory + i);
}

/* The first cache line that begins at `memory` or after it. */
static inline void *cache_aligned(void *memory) {
    return (char *)memory + -(uintptr_t)memory % CACHE_LINE;
}
