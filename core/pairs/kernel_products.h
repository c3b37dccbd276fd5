/* Rounds values to small whole numbers and multiplies them. Written once, and compiled into each
 * kernel.
 *
 * Processors multiply unsigned bytes by signed ones. So the columns get OFFSET added, and each sum
 * starts from minus what that adds to it, which is the last row of a packed panel. A sum may wrap
 * on the way, but must end within 16 bits, or 17 where it has a whole word (WIDE_SUMS). That limits
 * the length of the rounded vectors, and so how many samples keep enough digits. */
#pragma once

enum {
    LANE_BYTES = sizeof((Sums){}[0]),
    WIDE_SUMS = LANE_BYTES == 4,
    SUM_LANES = sizeof(Sums) / LANE_BYTES
};
enum { SAMPLE_BITS = 8 * LANE_BYTES / LANE_SAMPLES, PART_SAMPLES = WIDE_SUMS ? 64 : 40 };
enum {
    BLOCK_VECTORS = 2,
    BLOCK_COLUMNS = BLOCK_VECTORS * SUM_LANES,
    STRIPE_VECTORS = STRIPE / SUM_LANES
};
/* The root of 2^16 or 2^15, less what rounding can add to the length of a part. */
constexpr float MAX_LENGTH = WIDE_SUMS ? 251.0F : 177.0F;
/* Keeps the steps of a part that is all 0 finite. */
constexpr float LEAST_UNIT = 1e-12F;
/* Adding this to a float leaves the nearest whole number in its lowest bits. */
constexpr float ROUNDER = 0x1.8p23F;

static size_t packed_rows(size_t samples) {
    return (samples + LANE_SAMPLES - 1) / LANE_SAMPLES + 1;
}

INLINE Floats square_root(Floats values) {
    for (int lane = 0; lane < LANES; lane++)
        values[lane] = sqrtf(values[lane]);
    return values;
}

INLINE Floats finest_unit(const float *values, size_t count) {
    Floats peak = all_floats(LEAST_UNIT * LIMIT), squares = {};
    for (size_t i = 0; i < count; i++) {
        Floats value = floats_at(values + i * PANEL);
        peak = higher(peak, magnitude(value));
        squares += value * value;
    }
    return higher(peak / (float)LIMIT, square_root(squares) / MAX_LENGTH);
}

/* A row's word is copied to all lanes as it is, so it holds a narrow lane twice. */
INLINE Bits as_word(Bits lane) {
    if (WIDE_SUMS)
        return lane;
    return twice(lane);
}

TARGET static void pack(const float *values, size_t rows, int32_t *packed, Rounding *rounding) {
    for (size_t gene = 0; gene < PANEL; gene += LANES) {
        Floats unit = finest_unit(values + gene, (rows - 1) * LANE_SAMPLES), steps = 1.0F / unit;
        Floats sum = {}, missed = {};
        for (size_t row = 0; row < rows - 1; row++) {
            Bits lane = {};
            UNROLLED for (size_t i = 0; i < LANE_SAMPLES; i++) {
                Floats value = floats_at(values + (row * LANE_SAMPLES + i) * PANEL + gene) * steps;
                Floats rounded = value + ROUNDER, whole = rounded - ROUNDER;
                sum += whole;
                missed += (whole - value) * (whole - value);
                lane |= ((Bits)rounded & ((1U << SAMPLE_BITS) - 1)) << (SAMPLE_BITS * i);
            }
            *(Bits *)(packed + row * PANEL + gene) = as_word(lane);
        }
        *(Bits *)(packed + (rows - 1) * PANEL + gene) =
            as_word((Bits)(__builtin_convertvector(sum, Words) * -OFFSET));
        *(Floats *)&rounding->unit[gene] = unit;
        *(Floats *)&rounding->sum[gene] = sum;
        *(Floats *)&rounding->missed[gene] = missed;
    }
}

TARGET static void place(const int32_t *packed, size_t rows, size_t place, int32_t *stripe) {
    for (size_t row = 0; row < rows - 1; row++)
        for (size_t gene = 0; gene < PANEL; gene += SUM_LANES) {
            const Words *words = (const Words *)(packed + row * PANEL + gene);
            Bytes lanes = WIDE_SUMS ? (Bytes)words[0] : (Bytes)narrow(words[0], words[1]);
            ((Bytes *)stripe)[row * STRIPE_VECTORS + (place * PANEL + gene) / SUM_LANES] =
                lanes + (uint8_t)OFFSET;
        }
}

enum { ROW_SHORTS = STRIPE / SHORT_LANES };

INLINE void store_sums(const Sums sums[BLOCK_VECTORS], int16_t *products) {
    if (WIDE_SUMS)
        *(Shorts *)products = narrow((Words)sums[0] >> 1, (Words)sums[1] >> 1);
    else
        UNROLLED for (size_t v = 0; v < BLOCK_VECTORS; v++) {
            ((Shorts *)products)[v] = (Shorts)sums[v];
        }
}

/* BLOCK_ROWS rows by BLOCK_COLUMNS columns, all in registers. */
INLINE void multiply_block(const int32_t *rows, const int32_t *starts, const Words *columns,
                           int16_t *products) {
    Sums sums[BLOCK_ROWS][BLOCK_VECTORS];
    UNROLLED for (size_t row = 0; row < BLOCK_ROWS; row++) {
        UNROLLED for (size_t v = 0; v < BLOCK_VECTORS; v++) {
            sums[row][v] = (Sums)all_words(starts[row]);
        }
    }
    do {
        UNROLLED for (size_t row = 0; row < BLOCK_ROWS; row++) {
            UNROLLED for (size_t v = 0; v < BLOCK_VECTORS; v++) {
                sums[row][v] = accumulate(sums[row][v], columns[v], all_words(rows[row]));
            }
        }
        rows += PANEL;
        columns += STRIPE_VECTORS;
    } while (rows < starts);
    UNROLLED for (size_t row = 0; row < BLOCK_ROWS; row++) {
        store_sums(sums[row], products + row * STRIPE);
    }
}

TARGET static void multiply(const int32_t *packed, const int32_t *stripe, size_t rows,
                            int16_t products[PANEL][STRIPE]) {
    for (size_t column = 0; column < STRIPE; column += BLOCK_COLUMNS)
        for (size_t row = 0; row < PANEL; row += BLOCK_ROWS)
            multiply_block(packed + row, packed + (rows - 1) * PANEL + row,
                           (const Words *)stripe + column / SUM_LANES,
                           (int16_t *)products + row * STRIPE + column);
}

INLINE void deposit_rows(const int16_t products[PANEL][STRIPE], Deposit into, bool anew) {
    Shorts scales[ROW_SHORTS], means[ROW_SHORTS];
    UNROLLED for (size_t v = 0; v < ROW_SHORTS; v++) {
        scales[v] = ((const Shorts *)into.column_scales)[v];
        means[v] = ((const Shorts *)into.column_means)[v];
    }
    for (size_t row = 0; row < PANEL; row++) {
        Shorts scale = all_shorts(into.row_scales[row]),
               mean = all_shorts(anew ? into.row_means[row] : 0);
        Halves *r = (Halves *)into.r[row];
        UNROLLED for (size_t v = 0; v < ROW_SHORTS; v++) {
            Halves term =
                (Halves)scaled(scaled(((const Shorts *)products[row])[v], scale), scales[v]);
            r[v] = anew ? term - (Halves)scaled(means[v], mean) : term + r[v];
        }
    }
}

TARGET static void deposit(const int16_t products[PANEL][STRIPE], const Deposit *into) {
    if (into->row_means)
        deposit_rows(products, *into, true);
    else
        deposit_rows(products, *into, false);
}
