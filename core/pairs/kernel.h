/* The vector code of the pair methods, chosen at run time. Every kernel gives the same results. */
#pragma once

#include "core/base/error.h"

typedef struct Kernel Kernel;

/* The fastest one that this processor runs. Kernels are static: nobody frees them. */
const Kernel *kernel_best(void);
/* "plain", "avx2" or "avx512"; nullptr or "" stands for the best. Fails, with the names that would
 * do, for one that is unknown or that this processor cannot run. */
const Kernel *kernel_find(const char *name, GError **error);
/* Those that this processor runs, fastest first; nullptr past the last. */
const Kernel *kernel_at(size_t index);
const char *kernel_name(const Kernel *kernel);
