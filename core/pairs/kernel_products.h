/* Rounds vectors to bytes and multiplies them. Written once, and compiled into each kernel.
 *
 * Processors multiply unsigned bytes by signed ones. So the columns get BYTE_LIMIT added, and each
 * sum starts from minus what that adds to it. Where `accumulate` keeps two 16-bit sums in a word
 * (NARROW_SUMS), they may wrap on the way, but must end within range: the samples are taken in
 * runs, and each half of a run is scaled to a length of at most sqrt(2^15). */
#pragma once

#include <math.h>

enum { RUN_QUADS = NARROW_SUMS ? 16 : 1 << 24, BLOCK_VECTORS = 2 };
/* 181, less what rounding can add to the length of 32 values. */
#define MAX_HALF_LENGTH 178.0F
/* Adding this to a float leaves the nearest whole number in its lowest bits. */
#define ROUNDER 0x1.8p23F
/* Covers all the rounding of floats, here and in the screens. */
#define FLOAT_SLACK 2e-5F

static size_t packed_rows(size_t quads) {
    return quads + (quads + RUN_QUADS - 1) / RUN_QUADS;
}

INLINE Floats square_root(Floats values) {
    for (int lane = 0; lane < LANES; lane++)
        values[lane] = sqrtf(values[lane]);
    return values;
}

INLINE Floats finest_unit(const float *values, size_t quads) {
    Floats peak = all_floats(1e-6F), longest = {0};
    for (size_t run = 0; run < quads; run += RUN_QUADS) {
        Floats halves[2] = {{0}, {0}};
        for (size_t quad = run; quad < MIN(quads, run + RUN_QUADS); quad++) {
            Floats highest = {0};
            UNROLLED for (size_t i = 0; i < QUAD; i++) {
                Floats value = floats_at(values + (quad * QUAD + i) * PANEL);
                highest = higher(highest, magnitude(value));
                halves[i / 2] += value * value;
            }
            peak = higher(peak, highest);
        }
        longest = higher(longest, higher(halves[0], halves[1]));
    }
    Floats unit = peak / (float)BYTE_LIMIT;
    return NARROW_SUMS ? higher(unit, square_root(longest) / MAX_HALF_LENGTH) : unit;
}

typedef float FourFloats __attribute__((vector_size(16), aligned(4), may_alias));
typedef double FourDoubles __attribute__((vector_size(32), aligned(8), may_alias));

/* Into a row of PANEL genes for each sample, four genes by four samples at a time. */
INLINE void transpose(const double *first, size_t stride, size_t quads, float *values) {
    for (size_t gene = 0; gene < PANEL; gene += QUAD)
        for (size_t sample = 0; sample < quads * QUAD; sample += QUAD) {
            FourFloats in[QUAD], mixed[QUAD];
            UNROLLED for (size_t i = 0; i < QUAD; i++) {
                in[i] = __builtin_convertvector(
                    *(const FourDoubles *)(first + (gene + i) * stride + sample), FourFloats);
            }
            UNROLLED for (size_t i = 0; i < 2; i++) {
                mixed[2 * i] = __builtin_shufflevector(in[i], in[i + 2], 0, 4, 1, 5);
                mixed[2 * i + 1] = __builtin_shufflevector(in[i], in[i + 2], 2, 6, 3, 7);
            }
            UNROLLED for (size_t i = 0; i < 2; i++) {
                float *out = values + (sample + 2 * i) * PANEL + gene;
                *(FourFloats *)out = __builtin_shufflevector(mixed[i], mixed[i + 2], 0, 4, 1, 5);
                *(FourFloats *)(out + PANEL) =
                    __builtin_shufflevector(mixed[i], mixed[i + 2], 2, 6, 3, 7);
            }
        }
}

TARGET static void pack(const double *first, size_t stride, size_t quads, float *values,
                        int32_t *packed, float *units, float *margins) {
    transpose(first, stride, quads, values);
    for (size_t lane = 0; lane < PANEL; lane += LANES) {
        Floats unit = finest_unit(values + lane, quads), steps = 1.0F / unit, missed = {0};
        for (size_t run = 0; run < quads; run += RUN_QUADS) {
            Words start = {0};
            for (size_t quad = run; quad < MIN(quads, run + RUN_QUADS); quad++) {
                Bits word = {0};
                Floats squares = {0};
                UNROLLED for (size_t i = 0; i < QUAD; i++) {
                    Floats value = floats_at(values + (quad * QUAD + i) * PANEL + lane) * steps;
                    Floats rounded = value + ROUNDER, miss = rounded - ROUNDER - value;
                    squares += miss * miss;
                    word |= ((Bits)rounded & 0xff) << (8 * i);
                }
                missed += squares;
                *(Bits *)(packed + quad * PANEL + lane) = word;
                start =
                    accumulate(start, all_words(BYTE_LIMIT * 0x01010101), (Words)(-(Bytes)word));
            }
            *(Words *)(packed + (quads + run / RUN_QUADS) * PANEL + lane) = start;
        }
        /* Errors of lengths a and b move a product by at most a + b + ab. */
        Floats length = square_root(missed) * unit * 1.001F;
        *(Floats *)(margins + lane) = length + length * length / 2 + FLOAT_SLACK;
        *(Floats *)(units + lane) = unit;
    }
}

TARGET static void place(const int32_t *packed, size_t quads, size_t place, int32_t *stripe) {
    for (size_t quad = 0; quad < quads; quad++)
        for (size_t lane = 0; lane < PANEL; lane += LANES)
            *(Bytes *)(stripe + quad * STRIPE + place * PANEL + lane) =
                *(const Bytes *)(packed + quad * PANEL + lane) + (uint8_t)BYTE_LIMIT;
}

/* BLOCK_ROWS rows by BLOCK_VECTORS vectors of columns, over one run, all in registers. */
INLINE void multiply_block(const int32_t *rows, const int32_t *starts, const int32_t *columns,
                           size_t quads, bool is_first, float *products) {
    Words sums[BLOCK_ROWS][BLOCK_VECTORS];
    UNROLLED for (size_t row = 0; row < BLOCK_ROWS; row++) {
        UNROLLED for (size_t v = 0; v < BLOCK_VECTORS; v++) {
            sums[row][v] = all_words(starts[row]);
        }
    }
    do {
        UNROLLED for (size_t row = 0; row < BLOCK_ROWS; row++) {
            UNROLLED for (size_t v = 0; v < BLOCK_VECTORS; v++) {
                sums[row][v] =
                    accumulate(sums[row][v], ((const Words *)columns)[v], all_words(rows[row]));
            }
        }
        rows += PANEL;
        columns += STRIPE;
    } while (--quads);
    UNROLLED for (size_t row = 0; row < BLOCK_ROWS; row++) {
        UNROLLED for (size_t v = 0; v < BLOCK_VECTORS; v++) {
            Floats *product = (Floats *)(products + row * STRIPE) + v;
            Floats sum = __builtin_convertvector(widen(sums[row][v]), Floats);
            if (is_first)
                *product = sum;
            else
                *product += sum;
        }
    }
}

INLINE void multiply_run(const int32_t *packed, const int32_t *stripe, size_t quads, size_t run,
                         bool is_first, float products[PANEL][STRIPE]) {
    const int32_t *starts = packed + (quads + run / RUN_QUADS) * PANEL;
    for (size_t column = 0; column < STRIPE; column += (size_t)BLOCK_VECTORS * LANES)
        for (size_t row = 0; row < PANEL; row += BLOCK_ROWS)
            multiply_block(packed + run * PANEL + row, starts + row, stripe + run * STRIPE + column,
                           MIN(quads - run, RUN_QUADS), is_first,
                           (float *)products + row * STRIPE + column);
}

TARGET static void multiply(const int32_t *packed, const int32_t *stripe, size_t quads,
                            float products[PANEL][STRIPE]) {
    multiply_run(packed, stripe, quads, 0, true, products);
    for (size_t run = RUN_QUADS; run < quads; run += RUN_QUADS)
        multiply_run(packed, stripe, quads, run, false, products);
}
