/* Arrays laid end to end, as a shard's file holds them. Only the same build reads them back. */
#pragma once

#include "core/base/error.h"

/* A list of GBytes: each array, and its padding to a multiple of 8 bytes. */
typedef GPtrArray Parcel;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Parcel, g_ptr_array_unref)

Parcel *parcel_new(void);
/* The array must outlive the parcel. */
void parcel_lend(Parcel *parcel, const void *items, size_t count, size_t size);
/* Takes an array from g_malloc. */
void parcel_take(Parcel *parcel, void *items, size_t count, size_t size);
#define parcel_copy(parcel, item)                                                                  \
    parcel_take(parcel, g_memdup2(item, sizeof *(item)), 1, sizeof *(item))

/* What is left to read of a parcel's bytes, which begin at a multiple of 8. */
typedef struct {
    const char *at;
    size_t size;
} Unread;

/* The next array, in place. nullptr with an error past the end, and for as long as *error is set,
 * so that a run of calls needs one check, of the last. */
const void *parcel_next(Unread *unread, size_t count, size_t size, GError **error);
/* The same, copied to `items`. */
bool parcel_read(Unread *unread, void *items, size_t count, size_t size, GError **error);
