/* Files that the build puts into the program. Each list ends with a zeroed entry. */
#pragma once

#include <stddef.h>

typedef struct {
    const char *name;
    const char *bytes; /* followed by a zero byte */
    size_t size;
} EmbeddedFile;

/* sql/, in order. */
extern const EmbeddedFile migration_files[];
/* The bundled page. */
extern const EmbeddedFile web_files[];
