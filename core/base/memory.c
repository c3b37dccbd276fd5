#include "core/base/memory.h"

void *try_allocate(size_t count, size_t size, GError **error) {
    if (error && *error)
        return nullptr;
    void *memory = g_try_malloc0_n(MAX(count, 1), size);
    if (!memory)
        fail(error, ERROR_NO_MEMORY,
             "There is not enough memory: %.0f MB more were needed. Use fewer genes or samples, "
             "or a larger machine.",
             (double)count * (double)size / 1e6);
    return memory;
}
