/* The vector types of a kernel, which defines two things first: LANES, the 32-bit values in a
 * register, and TARGET, the attribute that enables its instructions. */
#pragma once

#include <math.h>
#include <string.h>

#include "core/base/vectors.h"
#include "core/pairs/tile.h"

#define VECTOR __attribute__((vector_size(4 * LANES), aligned(4), may_alias))
typedef int32_t Words VECTOR;
typedef uint32_t Bits VECTOR;
typedef int16_t Shorts VECTOR;
typedef uint16_t Halves VECTOR;
typedef uint8_t Bytes VECTOR;
typedef float Floats VECTOR;
typedef double Doubles VECTOR;
typedef uint64_t DoubleBits VECTOR;

enum { SHORT_LANES = 2 * LANES };

/* With this sanitizer's checks in every copy, the flattened kernels take GCC many minutes. */
#ifdef __SANITIZE_ADDRESS__
#define INLINE static inline TARGET
#undef UNROLLED
#define UNROLLED
#else
#define INLINE INLINED TARGET
#endif

/* Subtracting zero fills every lane, and costs nothing. */
INLINE Floats all_floats(float value) {
    return value - (Floats){};
}

INLINE Words all_words(int32_t value) {
    return value - (Words){};
}

INLINE Shorts all_shorts(int16_t value) {
    return value - (Shorts){};
}

INLINE Floats floats_at(const float *values) {
    return *(const Floats *)values;
}

INLINE Floats magnitude(Floats values) {
    return (Floats)((Words)values & INT32_MAX);
}

/* The lower half of each word, in both its halves. */
INLINE Bits twice(Bits words) {
    return words << 16 | (words & UINT16_MAX);
}

/* The lower halves of all words. */
INLINE Shorts narrow(Words first, Words second) {
    typedef int32_t Both __attribute__((vector_size(2 * sizeof(Words))));
    union {
        Words halves[2];
        Both whole;
    } both = {{first, second}};
    return __builtin_convertvector(both.whole, Shorts);
}
