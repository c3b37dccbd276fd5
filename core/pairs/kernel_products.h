/* Rounds vectors to small whole numbers and multiplies them. Written once, and compiled into each
 * kernel.
 *
 * Processors multiply unsigned bytes by signed ones. So the columns get OFFSET added, and each
 * sum starts from minus what that adds to it. Where `accumulate` keeps two 16-bit sums in a word
 * (NARROW_SUMS), they may wrap on the way, but must end within range: the samples are taken in
 * runs, and each half of a run is scaled to a length of at most sqrt(2^15). */
#pragma once

#include <math.h>

enum { NARROW_SUMS = sizeof((Sums){}[0]) == 2, BLOCK_VECTORS = 2 };
enum { RUN_WORDS = NARROW_SUMS ? 64 / WORD_SAMPLES : 1 << 24, SAMPLE_BITS = 32 / WORD_SAMPLES };
/* 181, less what rounding can add to the length of 32 values. */
constexpr float MAX_HALF_LENGTH = 178.0F;
/* With a finer unit, the product of two very long vectors could pass 32 bits. */
constexpr float LEAST_UNIT = 0x1p-15F;
/* Adding this to a float leaves the nearest whole number in its lowest bits. */
constexpr float ROUNDER = 0x1.8p23F;
/* Covers all the rounding of floats, here and in the screens. */
constexpr float FLOAT_SLACK = 2e-5F;

static inline size_t words_of(size_t quads) {
    return quads * (QUAD / WORD_SAMPLES);
}

static size_t packed_rows(size_t quads) {
    return words_of(quads) + (words_of(quads) + RUN_WORDS - 1) / RUN_WORDS;
}

INLINE Floats square_root(Floats values) {
    for (int lane = 0; lane < LANES; lane++)
        values[lane] = sqrtf(values[lane]);
    return values;
}

INLINE Floats finest_unit(const float *values, size_t words) {
    Floats peak = all_floats(LEAST_UNIT * LIMIT), longest = {};
    for (size_t run = 0; run < words; run += RUN_WORDS) {
        Floats halves[2] = {};
        for (size_t index = run; index < MIN(words, run + RUN_WORDS); index++) {
            Floats highest = {};
            UNROLLED for (size_t i = 0; i < WORD_SAMPLES; i++) {
                Floats value = floats_at(values + (index * WORD_SAMPLES + i) * PANEL);
                highest = higher(highest, magnitude(value));
                halves[2 * i / WORD_SAMPLES] += value * value;
            }
            peak = higher(peak, highest);
        }
        longest = higher(longest, higher(halves[0], halves[1]));
    }
    Floats unit = peak / (float)LIMIT;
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
    size_t words = words_of(quads);
    transpose(first, stride, quads, values);
    for (size_t lane = 0; lane < PANEL; lane += LANES) {
        Floats unit = finest_unit(values + lane, words), steps = 1.0F / unit, missed = {};
        for (size_t run = 0; run < words; run += RUN_WORDS) {
            Sums start = {};
            for (size_t index = run; index < MIN(words, run + RUN_WORDS); index++) {
                Bits word = {};
                Floats squares = {};
                UNROLLED for (size_t i = 0; i < WORD_SAMPLES; i++) {
                    Floats value =
                        floats_at(values + (index * WORD_SAMPLES + i) * PANEL + lane) * steps;
                    Floats rounded = value + ROUNDER, miss = rounded - ROUNDER - value;
                    squares += miss * miss;
                    word |= ((Bits)rounded & ((1U << SAMPLE_BITS) - 1)) << (SAMPLE_BITS * i);
                }
                missed += squares;
                *(Bits *)(packed + index * PANEL + lane) = word;
                start = accumulate(start, all_words(OFFSET * 0x01010101), (Words)(-(Bytes)word));
            }
            *(Sums *)(packed + (words + run / RUN_WORDS) * PANEL + lane) = start;
        }
        /* Errors of lengths a and b move a product by at most a + b + ab. */
        Floats length = square_root(missed) * unit * 1.001F;
        *(Floats *)(margins + lane) = length + length * length / 2 + FLOAT_SLACK;
        *(Floats *)(units + lane) = unit;
    }
}

TARGET static void place(const int32_t *packed, size_t quads, size_t place, int32_t *stripe) {
    for (size_t index = 0; index < words_of(quads); index++)
        for (size_t lane = 0; lane < PANEL; lane += LANES)
            *(Bytes *)(stripe + index * STRIPE + place * PANEL + lane) =
                *(const Bytes *)(packed + index * PANEL + lane) + (uint8_t)OFFSET;
}

/* BLOCK_ROWS rows by BLOCK_VECTORS vectors of columns, over one run, all in registers. */
INLINE void multiply_block(const int32_t *rows, const int32_t *starts, const int32_t *columns,
                           size_t words, bool is_first, int32_t *products) {
    Sums sums[BLOCK_ROWS][BLOCK_VECTORS];
    UNROLLED for (size_t row = 0; row < BLOCK_ROWS; row++) {
        UNROLLED for (size_t v = 0; v < BLOCK_VECTORS; v++) {
            sums[row][v] = (Sums)all_words(starts[row]);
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
    } while (--words);
    UNROLLED for (size_t row = 0; row < BLOCK_ROWS; row++) {
        UNROLLED for (size_t v = 0; v < BLOCK_VECTORS; v++) {
            Words *product = (Words *)(products + row * STRIPE) + v, sum = widen(sums[row][v]);
            if (is_first)
                *product = sum;
            else
                *product += sum;
        }
    }
}

INLINE void multiply_run(const int32_t *packed, const int32_t *stripe, size_t words, size_t run,
                         bool is_first, int32_t products[PANEL][STRIPE]) {
    const int32_t *starts = packed + (words + run / RUN_WORDS) * PANEL;
    for (size_t column = 0; column < STRIPE; column += (size_t)BLOCK_VECTORS * LANES)
        for (size_t row = 0; row < PANEL; row += BLOCK_ROWS)
            multiply_block(packed + run * PANEL + row, starts + row, stripe + run * STRIPE + column,
                           MIN(words - run, RUN_WORDS), is_first,
                           (int32_t *)products + row * STRIPE + column);
}

TARGET static void multiply(const int32_t *packed, const int32_t *stripe, size_t quads,
                            int32_t products[PANEL][STRIPE]) {
    size_t words = words_of(quads);
    multiply_run(packed, stripe, words, 0, true, products);
    for (size_t run = RUN_WORDS; run < words; run += RUN_WORDS)
        multiply_run(packed, stripe, words, run, false, products);
}
