/* The AVX-512 kernel with its products taken by Intel's matrix unit (AMX), which multiplies 16
 * genes by 16 over 64 samples in one instruction. Part of kernel_avx512.c.
 *
 * The unit wants its columns as `pack` leaves them, and its rows a gene at a time. So a panel is
 * kept as square blocks of words, transposed, and placing it transposes them back. */
#pragma once

#include <cpuid.h>
#include <sys/syscall.h>
#include <unistd.h>

#define AMX __attribute__((target("amx-tile,amx-int8")))
enum { BLOCK = PANEL, ROW_BYTES = BLOCK * sizeof(int32_t) };

static bool amx_is_supported(void) {
    enum { HAS_AMX_INT8 = 1 << 25, REQUEST_PERMISSION = 0x1023, TILE_DATA = 18 };
    unsigned a, b, c, d;
    return is_supported() && __get_cpuid_count(7, 0, &a, &b, &c, &d) && d & HAS_AMX_INT8 &&
           syscall(SYS_arch_prctl, REQUEST_PERMISSION, TILE_DATA) == 0;
}

/* A block takes as long however empty it is: a small part is left to the vector unit. */
static size_t amx_packed_rows(size_t samples) {
    return packed_rows(samples <= 28 ? samples : PART_SAMPLES);
}

static bool is_small(size_t rows) {
    return rows <= BLOCK;
}

/* `to` may be `from`. */
INLINE void transpose_block(const int32_t *from, int32_t *to) {
    Words rows[BLOCK], next[BLOCK];
    memcpy(rows, from, sizeof rows);
    UNROLLED for (int round = 0; round < 4; round++) {
        UNROLLED for (size_t i = 0; i < BLOCK / 2; i++) {
            Words a = rows[i], b = rows[i + BLOCK / 2];
            next[2 * i] = __builtin_shufflevector(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6,
                                                  22, 7, 23);
            next[2 * i + 1] = __builtin_shufflevector(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28,
                                                      13, 29, 14, 30, 15, 31);
        }
        memcpy(rows, next, sizeof rows);
    }
    memcpy(to, rows, sizeof rows);
}

TARGET static void amx_pack(const float *values, size_t rows, int32_t *packed, Rounding *rounding) {
    pack(values, rows, packed, rounding);
    if (!is_small(rows))
        transpose_block(packed, packed);
}

/* The shape of the unit's registers is each thread's own state. */
AMX static void configure_registers(void) {
    static const struct {
        uint8_t palette, unused[15];
        uint16_t row_bytes[16];
        uint8_t rows[16];
    } shapes = {1, {}, {64, 64, 64, 64, 64, 64, 64, 64}, {16, 16, 16, 16, 16, 16, 16, 16}};
    _tile_loadconfig(&shapes);
}

TARGET static void amx_place(const int32_t *packed, size_t rows, size_t index, int32_t *stripe) {
    int32_t restored[BLOCK * PANEL];
    if (!is_small(rows))
        transpose_block(packed, restored);
    if (!is_small(rows) && index == 0)
        configure_registers();
    place(is_small(rows) ? packed : restored, rows, index, stripe);
}

/* Registers 0 to 3 hold the sums, 4 the rows, and the others take turns at the columns. Their
 * numbers must be literals. */
AMX static void multiply_tile(const int32_t *packed, const int32_t *stripe,
                              int32_t products[PANEL][STRIPE]) {
    enum { STRIPE_BYTES = STRIPE * sizeof(int32_t) };
#define EACH_PANEL(DO) DO(0, 5) DO(1, 6) DO(2, 7) DO(3, 5)
#define MULTIPLY(sums, columns)                                                                    \
    _tile_zero(sums);                                                                              \
    _tile_loadd(columns, stripe + (size_t)(sums) * PANEL, STRIPE_BYTES);                           \
    _tile_dpbsud(sums, 4, columns);
#define STORE(sums, columns) _tile_stored(sums, &products[0][(size_t)(sums) * PANEL], STRIPE_BYTES);
    _tile_loadd(4, packed, ROW_BYTES);
    EACH_PANEL(MULTIPLY)
    EACH_PANEL(STORE)
}

TARGET static void amx_multiply(const int32_t *packed, const int32_t *stripe, size_t rows,
                                int16_t products[PANEL][STRIPE]) {
    if (is_small(rows)) {
        multiply(packed, stripe, rows, products);
        return;
    }
    alignas(CACHE_LINE) int32_t sums[PANEL][STRIPE];
    multiply_tile(packed, stripe, sums);
    for (size_t row = 0; row < PANEL; row++)
        for (size_t column = 0; column < STRIPE; column += BLOCK_COLUMNS) {
            const Words *own = (const Words *)&sums[row][column];
            int32_t start = packed[(size_t)BLOCK * PANEL + row];
            store_sums((Sums[]){own[0] + start, own[1] + start}, &products[row][column]);
        }
}

const Kernel amx_kernel = {
    .name = "amx",
    .pair_nanoseconds = 0.5,
    .sample_nanoseconds = 0.004,
    .shares_from = {128, 512},
    .is_supported = amx_is_supported,
    .bytes = {PART_SAMPLES, WIDE_SUMS, amx_packed_rows, amx_pack, amx_place, amx_multiply},
    ALL_BUT_BYTES};
