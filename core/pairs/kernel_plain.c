/* The kernel for any processor. The compiler maps its 128-bit vectors to SSE2, NEON or the like. */
#define LANES 4
#define TARGET
#include "core/pairs/kernel_vectors.h"

enum { LANE_SAMPLES = 1, LIMIT = 180, OFFSET = 0, BLOCK_ROWS = 4 };
typedef Halves Sums;

/* These touch no memory, and a check on each lane would keep them from being vectorised. */
#define LANEWISE INLINE __attribute__((no_sanitize("address", "undefined")))

static bool is_supported(void) {
    return true;
}

LANEWISE Sums accumulate(Sums sums, Words columns, Words row) {
    return sums + (Halves)columns * (Halves)row;
}

LANEWISE Shorts lower_shorts(Shorts a, Shorts b) {
    for (int lane = 0; lane < SHORT_LANES; lane++)
        a[lane] = (int16_t)(MIN(a[lane], b[lane]));
    return a;
}

LANEWISE Shorts higher_shorts(Shorts a, Shorts b) {
    for (int lane = 0; lane < SHORT_LANES; lane++)
        a[lane] = (int16_t)(MAX(a[lane], b[lane]));
    return a;
}

INLINE Shorts short_magnitude(Shorts a) {
    return higher_shorts(a, -a);
}

INLINE Shorts excess_over(Shorts a, Shorts b) {
    return higher_shorts(a, b) - b;
}

LANEWISE Shorts scaled(Shorts a, Shorts b) {
    for (int lane = 0; lane < SHORT_LANES; lane++)
        a[lane] = (int16_t)((a[lane] * b[lane] + (1 << 14)) >> 15);
    return a;
}

INLINE bool any_lane(Shorts flags) {
    return ((DoubleBits)flags)[0] | ((DoubleBits)flags)[1];
}

LANEWISE Floats lower(Floats a, Floats b) {
    Floats result;
    for (int lane = 0; lane < LANES; lane++)
        result[lane] = a[lane] < b[lane] ? a[lane] : b[lane];
    return result;
}

LANEWISE Floats higher(Floats a, Floats b) {
    Floats result;
    for (int lane = 0; lane < LANES; lane++)
        result[lane] = a[lane] > b[lane] ? a[lane] : b[lane];
    return result;
}

INLINE Floats multiply_add(Floats a, Floats b, Floats c) {
    return a * b + c;
}

INLINE uint64_t positive_lanes(Floats values) {
    Words bits = (values > 0) & (Words){1, 2, 4, 8};
    return (uint64_t)(bits[0] | bits[1] | bits[2] | bits[3]);
}

#include "core/pairs/kernel_body.h"

const Kernel plain_kernel = {.name = "plain",
                             .pair_nanoseconds = 0.8,
                             .sample_nanoseconds = 0.025,
                             .shares_from = {12, 128},
                             KERNEL_FUNCTIONS};
