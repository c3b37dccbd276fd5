/* Products of floats, for stages of thousands of samples. Written once, and compiled into each
 * kernel. A part is scaled to a fixed length, so that its products fit in 16 bits as those of bytes
 * do; nothing else is rounded. */
#pragma once

#include "core/pairs/kernel_products.h"

enum { FLOAT_PART_SAMPLES = 256 };
/* Just under the root of 2^15. */
constexpr float FLOAT_PART_LENGTH = 177;
/* As a share of that length, more than a sum of a part's floats can be off by. */
constexpr float FLOAT_PART_ERROR = 1e-4F;

static size_t float_rows(size_t samples) {
    return samples;
}

TARGET static void pack_floats(const float *values, size_t rows, int32_t *packed,
                               Rounding *rounding) {
    for (size_t gene = 0; gene < PANEL; gene += LANES) {
        Floats squares = {}, sum = {};
        for (size_t at = gene; at < rows * PANEL; at += PANEL)
            squares += floats_at(values + at) * floats_at(values + at);
        Floats unit = higher(square_root(squares) / FLOAT_PART_LENGTH, all_floats(LEAST_UNIT));
        Floats steps = 1.0F / unit, error = all_floats(FLOAT_PART_ERROR * FLOAT_PART_LENGTH);
        for (size_t at = gene; at < rows * PANEL; at += PANEL)
            sum += *(Floats *)(packed + at) = floats_at(values + at) * steps;
        *(Floats *)&rounding->unit[gene] = unit;
        *(Floats *)&rounding->sum[gene] = sum;
        *(Floats *)&rounding->missed[gene] = error * error;
    }
}

static void place_floats(const int32_t *packed, size_t rows, size_t place, int32_t *stripe) {
    memcpy(stripe + place * rows * PANEL, packed, rows * sizeof(int32_t[PANEL]));
}

/* BLOCK_ROWS rows by two vectors of columns, all in registers. */
INLINE void multiply_float_block(const int32_t *rows, const int32_t *columns[2], size_t count,
                                 int16_t *products) {
    Floats sums[BLOCK_ROWS][2] = {};
    for (size_t at = 0; at < count * PANEL; at += PANEL) {
        UNROLLED for (size_t row = 0; row < BLOCK_ROWS; row++) {
            UNROLLED for (size_t v = 0; v < 2; v++) {
                sums[row][v] = multiply_add(*(const Floats *)(columns[v] + at),
                                            (Floats)all_words(rows[at + row]), sums[row][v]);
            }
        }
    }
    UNROLLED for (size_t row = 0; row < BLOCK_ROWS; row++) {
        *(Shorts *)(products + row * STRIPE) =
            narrow((Words)(sums[row][0] + ROUNDER), (Words)(sums[row][1] + ROUNDER));
    }
}

TARGET static void multiply_floats(const int32_t *packed, const int32_t *stripe, size_t rows,
                                   int16_t products[PANEL][STRIPE]) {
    for (size_t column = 0; column < STRIPE; column += SHORT_LANES) {
        const int32_t *columns[2];
        for (size_t v = 0, gene = column; v < 2; v++, gene += LANES)
            columns[v] = stripe + gene / PANEL * rows * PANEL + gene % PANEL;
        for (size_t row = 0; row < PANEL; row += BLOCK_ROWS)
            multiply_float_block(packed + row, columns, rows,
                                 (int16_t *)products + row * STRIPE + column);
    }
}
