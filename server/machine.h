/* What this process may use of its machine, a container's limits included. */
#pragma once

#include <stddef.h>

int machine_cores(void);
size_t machine_memory(void);
bool machine_limits_address_space(void);
/* How many files it may have open, once it has raised that limit as far as it may. */
size_t machine_open_files(void);

/* What it uses now. */
size_t machine_resident_bytes(void);
/* The path of this program. The caller frees it. */
char *machine_program(void);
