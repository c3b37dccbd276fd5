/* The vector types of a kernel, which defines two things first: LANES, the 32-bit values in a
 * register, and TARGET, the attribute that enables its instructions. */
#pragma once

#include <string.h>

#include "core/base/vectors.h"
#include "core/pairs/tile.h"

#define VECTOR __attribute__((vector_size(4 * LANES), aligned(4), may_alias))
typedef int32_t Words VECTOR;
typedef uint32_t Bits VECTOR;
typedef uint16_t Halves VECTOR;
typedef uint8_t Bytes VECTOR;
typedef float Floats VECTOR;
typedef double Doubles VECTOR;
typedef uint64_t DoubleBits VECTOR;

#define INLINE INLINED TARGET

/* Subtracting zero fills every lane, and costs nothing. */
INLINE Floats all_floats(float value) {
    return value - (Floats){};
}

INLINE Words all_words(int32_t value) {
    return value - (Words){};
}

INLINE Floats floats_at(const float *values) {
    return *(const Floats *)values;
}

INLINE Floats magnitude(Floats values) {
    return (Floats)((Words)values & INT32_MAX);
}
