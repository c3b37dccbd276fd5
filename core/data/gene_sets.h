/* A collection of named gene sets, as a GMT file holds them. */
#pragma once

#include <glib.h>

typedef struct {
    char *name; /* unique in its collection: a repeated name gets ~2, ~3 */
    char *description;
    char **members; /* as in the file, each once, and then nullptr */
} GeneSet;

/* An empty array of GeneSet *, which owns them. */
GPtrArray *gene_sets_new(void);
/* Copies the texts. `members` has tabs between them. */
void gene_sets_add(GPtrArray *sets, const char *name, const char *description, const char *members);
