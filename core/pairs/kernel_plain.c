/* The kernel for any processor. The compiler maps its 128-bit vectors to SSE2, NEON or the like. */
#define LANES 4
#define TARGET
#include "core/pairs/kernel_vectors.h"

enum { BYTE_LIMIT = 127, NARROW_SUMS = true, BLOCK_ROWS = 4 };

typedef uint16_t Halves VECTOR;
typedef int16_t SignedHalves VECTOR;

static bool is_supported(void) {
    return true;
}

INLINE Words accumulate(Words sums, Words unsigned_bytes, Words signed_bytes) {
    Halves a = (Halves)unsigned_bytes, b = (Halves)signed_bytes;
    Halves low = (Halves)((SignedHalves)(b << 8) >> 8), high = (Halves)((SignedHalves)b >> 8);
    return (Words)((Halves)sums + (a & 0xff) * low + (a >> 8) * high);
}

INLINE Words widen(Words sums) {
    return ((Words)((Bits)sums << 16) >> 16) + (sums >> 16);
}

INLINE Floats lower(Floats a, Floats b) {
    Floats result;
    for (int lane = 0; lane < LANES; lane++)
        result[lane] = a[lane] < b[lane] ? a[lane] : b[lane];
    return result;
}

INLINE Floats higher(Floats a, Floats b) {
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

const Kernel plain_kernel = {
    .name = "plain", .pair_nanoseconds = 0.8, .sample_nanoseconds = 0.025, KERNEL_FUNCTIONS};
