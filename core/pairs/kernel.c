#include "core/pairs/kernel.h"

#include <string.h>

#include "core/base/text.h"
#include "core/pairs/tile.h"

static const Kernel *const kernels[] = {
#ifdef __x86_64__
    &amx_kernel,
    &avx512_kernel,
    &avx2_kernel,
#elif defined(__aarch64__)
    &neon_kernel,
#endif
    &plain_kernel,
};

const Kernel *kernel_at(size_t index) {
    for (size_t i = 0; i < G_N_ELEMENTS(kernels); i++)
        if (kernels[i]->is_supported() && index-- == 0)
            return kernels[i];
    return nullptr;
}

const Kernel *kernel_best(void) {
    return kernel_at(0);
}

const Kernel *kernel_find(const char *name, GError **error) {
    if (!name || !*name)
        return kernel_best();
    const char *names[G_N_ELEMENTS(kernels)];
    size_t count = 0;
    for (const Kernel *kernel; (kernel = kernel_at(count)); count++) {
        if (strcmp(kernel->name, name) == 0)
            return kernel;
        names[count] = kernel->name;
    }
    g_autofree char *list = text_list(names, count, count);
    fail(error, ERROR_INVALID, "This processor has no kernel \"%s\". It runs %s.", name, list);
    return nullptr;
}

const char *kernel_name(const Kernel *kernel) {
    return kernel->name;
}
