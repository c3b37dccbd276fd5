#include "core/data/matrix.h"

#include <math.h>
#include <string.h>

#include "core/base/memory.h"

struct NamePool {
    GStringChunk *text;
};

static void clear_pool(void *pool) {
    g_string_chunk_free(((NamePool *)pool)->text);
}

static Matrix *allocate(size_t gene_count, size_t sample_count, GError **error) {
    double *values = try_allocate(gene_count, MAX(sample_count, 1) * sizeof(double), error);
    if (!values)
        return nullptr;
    Matrix *matrix = g_new(Matrix, 1);
    *matrix = (Matrix){.gene_count = gene_count,
                       .sample_count = sample_count,
                       .genes = g_new0(Gene, gene_count),
                       .samples = g_new0(const char *, sample_count),
                       .values = values};
    return matrix;
}

Matrix *matrix_new(size_t gene_count, size_t sample_count, GError **error) {
    Matrix *matrix = allocate(gene_count, sample_count, error);
    if (!matrix)
        return nullptr;
    matrix->names = g_atomic_rc_box_new(NamePool);
    matrix->names->text = g_string_chunk_new(1 << 16);
    return matrix;
}

bool for_each_row(const Matrix *matrix, Task task, ParallelStep step, void *context,
                  GError **error) {
    enum { CELLS_PER_BATCH = 1 << 16 };
    size_t batch = CELLS_PER_BATCH / MAX(matrix->sample_count, 1) + 1;
    return parallel_for_batches(task, matrix->gene_count, batch, step, context, error);
}

typedef struct {
    const Matrix *whole;
    const size_t *columns;
    Matrix *part;
} Selection;

static void select_in_row(void *context, size_t row, [[maybe_unused]] int worker) {
    const Selection *selection = context;
    const double *from = matrix_row(selection->whole, row);
    double *to = matrix_row(selection->part, row);
    selection->part->genes[row] = selection->whole->genes[row];
    for (size_t s = 0; s < selection->part->sample_count; s++)
        to[s] = from[selection->columns ? selection->columns[s] : s];
}

Matrix *matrix_select(const Matrix *matrix, const size_t *columns, size_t count, Task task,
                      GError **error) {
    g_autoptr(Matrix) part = allocate(matrix->gene_count, count, error);
    if (!part)
        return nullptr;
    part->names = g_atomic_rc_box_acquire(matrix->names);
    for (size_t s = 0; s < count; s++)
        part->samples[s] = matrix->samples[columns ? columns[s] : s];
    return for_each_row(part, task, select_in_row, &(Selection){matrix, columns, part}, error)
               ? g_steal_pointer(&part)
               : nullptr;
}

bool matrix_has_missing(const Matrix *matrix) {
    for (size_t cell = 0; cell < matrix->gene_count * matrix->sample_count; cell++)
        if (isnan(matrix->values[cell]))
            return true;
    return false;
}

void matrix_keep_rows(Matrix *matrix, const bool *keep) {
    size_t kept = 0;
    for (size_t g = 0; g < matrix->gene_count; g++) {
        if (!keep[g])
            continue;
        if (kept != g) {
            matrix->genes[kept] = matrix->genes[g];
            memcpy(matrix_row(matrix, kept), matrix_row(matrix, g),
                   matrix->sample_count * sizeof(double));
        }
        kept++;
    }
    matrix->gene_count = kept;
}

void matrix_free(Matrix *matrix) {
    if (!matrix)
        return;
    g_atomic_rc_box_release_full(matrix->names, clear_pool);
    g_free(matrix->genes);
    g_free(matrix->samples);
    g_free(matrix->values);
    g_free(matrix);
}

const char *matrix_text(Matrix *matrix, const char *text) {
    return text ? g_string_chunk_insert(matrix->names->text, text) : nullptr;
}

char *gene_key(const char *name) {
    char *key = g_strstrip(g_ascii_strup(name, -1)), *dot = strchr(key, '.');
    bool versioned = g_str_has_prefix(key, "ENS") && dot && g_ascii_isdigit(dot[-1]) && dot[1] &&
                     !dot[1 + strspn(dot + 1, "0123456789")];
    if (versioned)
        *dot = '\0';
    return key;
}
