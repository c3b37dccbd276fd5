#include "core/data/packing.h"

#include <glib.h>
#include <math.h>
#include <string.h>

static_assert(G_BYTE_ORDER == G_LITTLE_ENDIAN);

enum { HEADER = 2, MOST_DECIMALS = 9 };

static const double powers[MOST_DECIMALS + 1] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9};

size_t packed_size_limit(size_t count) {
    return HEADER + count * sizeof(double);
}

static bool same_bits(double a, double b) {
    uint64_t bits_a, bits_b;
    memcpy(&bits_a, &a, sizeof a);
    memcpy(&bits_b, &b, sizeof b);
    return bits_a == bits_b;
}

static inline bool to_integer(double value, int decimals, int32_t *integer) {
    double scaled = value * powers[decimals];
    if (!(fabs(scaled) <= INT32_MAX)) {
        *integer = INT32_MIN;
        return isnan(value);
    }
    *integer = (int32_t)(scaled + copysign(0.5, scaled));
    return same_bits(decimals ? *integer / powers[decimals] : *integer, value);
}

/* The fewest decimals with which every value has an integer, or -1. */
static int to_integers(const double *values, size_t count, int32_t *integers) {
    for (int decimals = 0; decimals <= MOST_DECIMALS; decimals++) {
        size_t done = 0;
        while (done < count && to_integer(values[done], decimals, &integers[done]))
            done++;
        if (done == count)
            return decimals;
    }
    return -1;
}

static bool fit_two_bytes(const int32_t *integers, size_t count) {
    int misfits = 0;
    for (size_t i = 0; i < count; i++)
        misfits |=
            (integers[i] > INT16_MAX) | ((integers[i] <= INT16_MIN) & (integers[i] != INT32_MIN));
    return !misfits;
}

size_t pack_row(const double *values, size_t count, int32_t *scratch, uint8_t *packed) {
    int decimals = to_integers(values, count, scratch);
    size_t size = decimals < 0 ? sizeof(double) : fit_two_bytes(scratch, count) ? 2 : 4;
    packed[0] = (uint8_t)size;
    packed[1] = (uint8_t)MAX(decimals, 0);
    if (size > 2)
        memcpy(packed + HEADER, decimals < 0 ? (const void *)values : scratch, count * size);
    else
        for (size_t i = 0; i < count; i++)
            memcpy(packed + HEADER + 2 * i, &(int16_t){(int16_t)MAX(scratch[i], INT16_MIN)}, 2);
    return HEADER + count * size;
}

size_t packed_size(const uint8_t *packed, size_t available, size_t count) {
    bool valid = available >= HEADER && (packed[0] == 2 || packed[0] == 4 || packed[0] == 8) &&
                 packed[1] <= MOST_DECIMALS && HEADER + count * packed[0] <= available;
    return valid ? HEADER + count * packed[0] : 0;
}

static double unpack_cell(const uint8_t *cell, size_t size, double power) {
    int16_t narrow;
    int32_t wide;
    double real;
    switch (size) {
    case sizeof narrow:
        memcpy(&narrow, cell, sizeof narrow);
        return narrow == INT16_MIN ? NAN : narrow / power;
    case sizeof wide:
        memcpy(&wide, cell, sizeof wide);
        return wide == INT32_MIN ? NAN : wide / power;
    default:
        memcpy(&real, cell, sizeof real);
        return real;
    }
}

void unpack_row(const uint8_t *packed, const size_t *columns, size_t count, double *values) {
    size_t size = packed[0];
    double power = powers[packed[1]];
    for (size_t i = 0; i < count; i++)
        values[i] = unpack_cell(packed + HEADER + size * (columns ? columns[i] : i), size, power);
}
