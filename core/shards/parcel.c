#include "core/shards/parcel.h"

#include <string.h>

enum { ALIGNMENT = 8 };

static size_t padding_of(size_t bytes) {
    return -bytes % ALIGNMENT;
}

Parcel *parcel_new(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
}

static void add(Parcel *parcel, GBytes *bytes) {
    static const char zeros[ALIGNMENT];
    g_ptr_array_add(parcel, bytes);
    g_ptr_array_add(parcel, g_bytes_new_static(zeros, padding_of(g_bytes_get_size(bytes))));
}

void parcel_lend(Parcel *parcel, const void *items, size_t count, size_t size) {
    add(parcel, g_bytes_new_static(items, count * size));
}

void parcel_take(Parcel *parcel, void *items, size_t count, size_t size) {
    add(parcel, g_bytes_new_take(items, count * size));
}

const void *parcel_next(Unread *unread, size_t count, size_t size, GError **error) {
    if (*error)
        return nullptr;
    size_t bytes = count * size + padding_of(count * size);
    if (count > unread->size / size || bytes > unread->size) {
        fail(error, ERROR_INTERNAL, "A shard holds less than it should.");
        return nullptr;
    }
    const char *items = unread->at;
    *unread = (Unread){items + bytes, unread->size - bytes};
    return items;
}

bool parcel_read(Unread *unread, void *items, size_t count, size_t size, GError **error) {
    const void *from = parcel_next(unread, count, size, error);
    if (from)
        memcpy(items, from, count * size);
    return from;
}
