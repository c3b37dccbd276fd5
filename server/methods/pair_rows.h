/* The best pairs of a job that has succeeded, for the methods that build on one. */
#pragma once

#include "server/methods/run.h"

typedef struct {
    const char *genes[2], *symbols[2]; /* a symbol may be NULL */
    bool is_loss;                      /* the correlation is stronger in the early stage */
} PairRow;

typedef struct {
    GArray *pairs; /* of PairRow, by falling score */
    GStringChunk *text;
} PairRows;

/* The first `top` pairs; for 0, the significant ones. Fails where that is none. */
PairRows *pair_rows_read(const Run *job, size_t top, GError **error);
void pair_rows_free(PairRows *rows);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PairRows, pair_rows_free)
