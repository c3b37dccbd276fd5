/* What this process may use of its machine, a container's limits included. */
#pragma once

#include <stddef.h>

int machine_cores(void);
size_t machine_memory(void);
