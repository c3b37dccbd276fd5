/* A collection of named gene sets, as a GMT file holds them. */
#pragma once

#include <glib.h>

typedef struct {
    char *name; /* unique in its collection: a repeated name gets ~2, ~3 */
    char *description;
    GStrv members; /* as in the file, each once */
} GeneSet;

/* An empty array of GeneSet *, which owns them. */
GPtrArray *gene_sets_new(void);
/* Copies the texts, and takes `members`. */
void gene_sets_add(GPtrArray *sets, const char *name, const char *description, GStrv members);
