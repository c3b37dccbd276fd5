#include "core/base/memory.h"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

/* The advice must cover the allocation's whole mapping, or realloc could no longer move it without
 * a copy. */
void prefer_huge_pages(void *memory) {
    enum { TWO_HUGE_PAGES = 4 << 20 };
    size_t size = malloc_usable_size(memory), lead = (uintptr_t)memory % (size_t)getpagesize();
    if (size > TWO_HUGE_PAGES)
        madvise((char *)memory - lead, lead + size, MADV_HUGEPAGE);
}

void *try_allocate(size_t count, size_t size, GError **error) {
    if (error && *error)
        return nullptr;
    void *memory = g_try_malloc0_n(MAX(count, 1), size);
    if (!memory)
        fail(error, ERROR_NO_MEMORY,
             "There is not enough memory: %.0f MB more were needed. Use fewer genes or samples, "
             "or a larger machine.",
             (double)count * (double)size / 1e6);
    prefer_huge_pages(memory);
    return memory;
}
