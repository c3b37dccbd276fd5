/* An expression matrix: genes in rows, samples in columns, NAN for a missing value. */
#pragma once

#include "core/base/task.h"

typedef struct {
    const char *name;   /* unique in its matrix: the id, or `id~2` for the id's second row */
    const char *id;     /* as in the file */
    const char *symbol; /* or nullptr */
} Gene;

typedef struct NamePool NamePool;

typedef struct {
    size_t gene_count, sample_count;
    Gene *genes;
    const char **samples;
    double *values;  /* row after row; from g_malloc and its kin */
    NamePool *names; /* holds the texts, and is shared with the matrices selected from this one */
} Matrix;

/* With zero values and no names yet. */
Matrix *matrix_new(size_t gene_count, size_t sample_count, GError **error);
/* A copy of the given columns, in the given order; nullptr stands for the first `count`. */
Matrix *matrix_select(const Matrix *matrix, const size_t *columns, size_t count, Task task,
                      GError **error);
bool matrix_has_missing(const Matrix *matrix);
/* Drops, in place, each row whose `keep` is false. */
void matrix_keep_rows(Matrix *matrix, const bool *keep);
void matrix_free(Matrix *matrix);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Matrix, matrix_free)

/* A copy of `text` (or nullptr) that lives as long as the matrix, for its genes and samples. */
const char *matrix_text(Matrix *matrix, const char *text);

static inline double *matrix_row(const Matrix *matrix, size_t gene) {
    return matrix->values + gene * matrix->sample_count;
}

/* What to prefetch at `gene`, in a walk that reads only a part of each row. */
static inline const double *matrix_row_ahead(const Matrix *matrix, size_t gene) {
    enum { ROWS_AHEAD = 16 };
    return matrix_row(matrix, MIN(gene + ROWS_AHEAD, matrix->gene_count - 1));
}

/* The symbol; or the id, which stands in wherever symbols are matched. */
static inline const char *gene_symbol_or_id(const Gene *gene) {
    return gene->symbol ? gene->symbol : gene->id;
}

/* The form in which a gene's id or symbol is matched with one from elsewhere: upper case, and an
 * Ensembl id without its version. The caller frees it. */
char *gene_key(const char *name);

/* parallel_for over the rows. */
bool for_each_row(const Matrix *matrix, Task task, ParallelStep step, void *context,
                  GError **error);
