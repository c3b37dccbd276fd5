#include "core/survival/products.h"

#include <glib.h>

/* Both take `block` rows, or steps of columns, at a time. Past the end they repeat the last. */
enum { LARGEST_BLOCK = 4 };

INLINED void dot_rows(PaddedRows matrix, size_t count, size_t block, double *const in[],
                      double *const out[]) {
    for (size_t first = 0; first < matrix.rows; first += block) {
        Step sums[LARGEST_BLOCK * MOST_VECTORS];
        UNROLLED for (size_t n = 0; n < block * count; n++) {
            sums[n] = (Step){};
        }
        for (size_t column = 0; column < matrix.width; column += ROW_STEP) {
            UNROLLED for (size_t n = 0; n < block * count; n++) {
                const double *row =
                    matrix.values + MIN(first + n % block, matrix.rows - 1) * matrix.width;
                sums[n] += *(const Step *)(row + column) * *(const Step *)(in[n / block] + column);
            }
        }
        UNROLLED for (size_t n = 0; n < block * count; n++) {
            out[n / block][MIN(first + n % block, matrix.rows - 1)] = step_total(&sums[n]);
        }
    }
}

INLINED void add_rows(PaddedRows matrix, size_t count, size_t block, double *const in[],
                      double *const out[]) {
    for (size_t first = 0; first < matrix.width; first += block * ROW_STEP) {
        Step sums[LARGEST_BLOCK * MOST_VECTORS];
        UNROLLED for (size_t n = 0; n < block * count; n++) {
            sums[n] = (Step){};
        }
        for (size_t row = 0; row < matrix.rows; row++) {
            UNROLLED for (size_t n = 0; n < block * count; n++) {
                size_t column = MIN(first + n % block * ROW_STEP, matrix.width - ROW_STEP);
                sums[n] += *(const Step *)(matrix.values + row * matrix.width + column) *
                           in[n / block][row];
            }
        }
        UNROLLED for (size_t n = 0; n < block * count; n++) {
            *(Step *)(out[n / block] + MIN(first + n % block * ROW_STEP, matrix.width - ROW_STEP)) =
                sums[n];
        }
    }
}

INLINED void combine_in_blocks(PaddedRows matrix, bool rows, size_t count, size_t block,
                               double *const in[], double *const out[]) {
    if (rows)
        add_rows(matrix, count, block, in, out);
    else
        dot_rows(matrix, count, block, in, out);
}

/* A loop for each count, so that all sums stay in registers. */
WIDE_VECTORS static void combine(PaddedRows matrix, bool rows, size_t count, double *const in[],
                                 double *const out[]) {
    switch (count) {
    case 1:
        combine_in_blocks(matrix, rows, 1, LARGEST_BLOCK, in, out);
        break;
    case 2:
        combine_in_blocks(matrix, rows, 2, LARGEST_BLOCK, in, out);
        break;
    case 3:
        combine_in_blocks(matrix, rows, 3, 3, in, out);
        break;
    case 4:
        combine_in_blocks(matrix, rows, 4, 2, in, out);
        break;
    case MOST_VECTORS:
        combine_in_blocks(matrix, rows, MOST_VECTORS, 2, in, out);
        break;
    default:
        break;
    }
}

void combine_columns(PaddedRows matrix, size_t count, double *const in[], double *const out[]) {
    combine(matrix, false, count, in, out);
}

void combine_rows(PaddedRows matrix, size_t count, double *const in[], double *const out[]) {
    combine(matrix, true, count, in, out);
}
