/* Finds a matrix's rows by the names that people and other studies give genes. */
#pragma once

#include <stdint.h>

#include "core/data/matrix.h"

typedef struct GeneIndex GeneIndex;

/* Borrows the genes, which must not change meanwhile. For one thread at a time. */
GeneIndex *gene_index_new(const Gene *genes, size_t count);
void gene_index_free(GeneIndex *index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GeneIndex, gene_index_free)

constexpr size_t NO_ROW = SIZE_MAX;
/* The row with exactly this unique name, or NO_ROW. */
size_t gene_index_row(const GeneIndex *index, const char *name);
/* The first row with this symbol, or NO_ROW. */
size_t gene_index_first_of(GeneIndex *index, const char *symbol);

/* These append to `rows`, an array of size_t, and return whether anything matched. */
bool gene_index_by_symbol(GeneIndex *index, const char *symbol, GArray *rows);
/* The row of that name, else the rows with that id, else those with that symbol. */
bool gene_index_by_any_name(GeneIndex *index, const char *name, GArray *rows);

/* The id behind a row's unique name: without the ~2 of a repeat. The caller frees it. */
char *gene_id_of(const char *name);
