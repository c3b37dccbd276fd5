#include "core/survival/products.h"

#include <glib.h>

#include "core/base/vectors.h"

typedef float Step __attribute__((vector_size(ROW_STEP * sizeof(float)), aligned(4), may_alias));

/* Both products take this many rows, or steps of columns, at a time, so that all sums stay in
 * registers. Past the end they repeat the last. */
enum { BLOCK = 2 };

WIDE_VECTORS static void copy_rows(const double *values, size_t rows, size_t columns, size_t width,
                                   float *room) {
    for (size_t row = 0; row < rows; row++) {
        *(Step *)(room + (row + 1) * width - ROW_STEP) = (Step){};
        for (size_t column = 0; column < columns; column++)
            room[row * width + column] = (float)values[row * columns + column];
    }
}

RoughMatrix rough_matrix(const double *values, size_t rows, size_t columns, float *room) {
    size_t width = padded_width(columns);
    copy_rows(values, rows, columns, width, room);
    return (RoughMatrix){room, rows, width, room + rows * width};
}

INLINED void dot_rows(RoughMatrix matrix, size_t count, const float *by_column, float *by_row) {
    for (size_t first = 0; first < matrix.rows; first += BLOCK) {
        Step sums[BLOCK * MOST_VECTORS];
        UNROLLED for (size_t n = 0; n < BLOCK * count; n++) {
            sums[n] = (Step){};
        }
        for (size_t column = 0; column < matrix.width; column += ROW_STEP) {
            UNROLLED for (size_t n = 0; n < BLOCK * count; n++) {
                const float *row =
                    matrix.values + MIN(first + n % BLOCK, matrix.rows - 1) * matrix.width;
                sums[n] += *(const Step *)(row + column) *
                           *(const Step *)(by_column + n / BLOCK * matrix.width + column);
            }
        }
        /* The totals of both rows, side by side. */
        UNROLLED for (size_t v = 0; v < count; v++) {
            Step a = sums[BLOCK * v], b = sums[BLOCK * v + 1];
            Step both = __builtin_shufflevector(a, b, 0, 8, 1, 9, 4, 12, 5, 13) +
                        __builtin_shufflevector(a, b, 2, 10, 3, 11, 6, 14, 7, 15);
            auto half = __builtin_shufflevector(both, both, 0, 1, 2, 3) +
                        __builtin_shufflevector(both, both, 4, 5, 6, 7);
            half += __builtin_shufflevector(half, half, 2, 3, 0, 1);
            by_row[v * matrix.rows + first] = half[0];
            by_row[v * matrix.rows + MIN(first + 1, matrix.rows - 1)] = half[1];
        }
    }
}

INLINED void add_rows(RoughMatrix matrix, size_t count, const float *by_row, float *by_column) {
    for (size_t first = 0; first < matrix.width; first += (size_t)BLOCK * ROW_STEP) {
        size_t columns[BLOCK] = {first, MIN(first + ROW_STEP, matrix.width - ROW_STEP)};
        Step sums[BLOCK * MOST_VECTORS];
        UNROLLED for (size_t n = 0; n < BLOCK * count; n++) {
            sums[n] = (Step){};
        }
        for (size_t row = 0; row < matrix.rows; row++) {
            UNROLLED for (size_t n = 0; n < BLOCK * count; n++) {
                sums[n] +=
                    *(const Step *)(matrix.values + row * matrix.width + columns[n % BLOCK]) *
                    by_row[n / BLOCK * matrix.rows + row];
            }
        }
        UNROLLED for (size_t n = 0; n < BLOCK * count; n++) {
            *(Step *)(by_column + n / BLOCK * matrix.width + columns[n % BLOCK]) = sums[n];
        }
    }
}

INLINED void combine_in_registers(RoughMatrix matrix, bool rows, size_t count, const float *from,
                                  float *to) {
    if (rows)
        add_rows(matrix, count, from, to);
    else
        dot_rows(matrix, count, from, to);
}

WIDE_VECTORS static void combine(const RoughMatrix *matrix, bool rows, size_t count,
                                 double *const in[], double *const out[]) {
    float *by_column = matrix->scratch, *by_row = by_column + MOST_VECTORS * matrix->width;
    float *from = rows ? by_row : by_column, *to = rows ? by_column : by_row;
    size_t in_length = rows ? matrix->rows : matrix->width,
           out_length = rows ? matrix->width : matrix->rows;
    /* Two loops serve all counts: spare vectors repeat the last. */
    for (size_t v = 0; count > 0 && v < MOST_VECTORS; v++)
        for (size_t i = 0; i < in_length; i++)
            from[v * in_length + i] = (float)in[MIN(v, count - 1)][i];
    if (count > 2)
        combine_in_registers(*matrix, rows, MOST_VECTORS, from, to);
    else if (count > 0)
        combine_in_registers(*matrix, rows, 2, from, to);
    for (size_t v = 0; v < count; v++)
        for (size_t i = 0; i < out_length; i++)
            out[v][i] = to[v * out_length + i];
}

void combine_columns(const RoughMatrix *matrix, size_t count, double *const in[],
                     double *const out[]) {
    combine(matrix, false, count, in, out);
}

void combine_rows(const RoughMatrix *matrix, size_t count, double *const in[],
                  double *const out[]) {
    combine(matrix, true, count, in, out);
}
