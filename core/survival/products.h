/* Products of a matrix with a few vectors at once, which read the matrix only once. BLAS has no
 * quick way to these: its dgemm first copies the matrix, which takes longer than the products. */
#pragma once

#include <stddef.h>

#include "core/base/vectors.h"

enum { MOST_VECTORS = 5, ROW_STEP = 4 };

/* Its rows are padded with zeros to `width`, a multiple of ROW_STEP. */
typedef struct {
    const double *values;
    size_t rows, width;
} PaddedRows;

static inline size_t padded_width(size_t columns) {
    return (columns + ROW_STEP - 1) / ROW_STEP * ROW_STEP;
}

typedef double Step __attribute__((vector_size(ROW_STEP * sizeof(double)), aligned(8), may_alias));

INLINED double step_total(const Step *step) {
    return ((*step)[0] + (*step)[2]) + ((*step)[1] + (*step)[3]);
}

/* Of two padded vectors. */
INLINED double dot(const double *a, const double *b, size_t width) {
    Step sums = {}, others = {};
    size_t i = 0;
    for (; i + ROW_STEP < width; i += 2 * (size_t)ROW_STEP) {
        sums += *(const Step *)(a + i) * *(const Step *)(b + i);
        others += *(const Step *)(a + i + ROW_STEP) * *(const Step *)(b + i + ROW_STEP);
    }
    if (i < width)
        sums += *(const Step *)(a + i) * *(const Step *)(b + i);
    sums += others;
    return step_total(&sums);
}

/* Each `in` has a value for each column, and its `out` gets one for each row. */
void combine_columns(PaddedRows matrix, size_t count, double *const in[], double *const out[]);
/* The other way round. */
void combine_rows(PaddedRows matrix, size_t count, double *const in[], double *const out[]);
