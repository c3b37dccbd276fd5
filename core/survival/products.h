/* Rough products of a matrix with a few vectors at once, which read the matrix only once. BLAS has
 * no quick way to these: its sgemm first copies the matrix, which takes longer than the products.
 */
#pragma once

#include <stddef.h>

enum { MOST_VECTORS = 5, ROW_STEP = 8 };

/* Its rows are padded with zeros to `width`, a multiple of ROW_STEP. */
typedef struct {
    const float *values;
    size_t rows, width;
    float *scratch;
} RoughMatrix;

static inline size_t padded_width(size_t columns) {
    return (columns + ROW_STEP - 1) / ROW_STEP * ROW_STEP;
}

/* In floats. */
static inline size_t rough_room(size_t rows, size_t columns) {
    return rows * padded_width(columns) + MOST_VECTORS * (rows + padded_width(columns));
}

/* A copy that lives in `room`. */
RoughMatrix rough_matrix(const double *values, size_t rows, size_t columns, float *room);

/* Each `in` has `width` values, and its `out` gets one for each row. */
void combine_columns(const RoughMatrix *matrix, size_t count, double *const in[],
                     double *const out[]);
/* The other way round. */
void combine_rows(const RoughMatrix *matrix, size_t count, double *const in[], double *const out[]);
