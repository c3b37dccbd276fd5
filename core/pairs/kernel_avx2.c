/* The kernel for x86-64 processors since 2013. */
#ifdef __x86_64__

#include <immintrin.h>

#define LANES 8
#define TARGET __attribute__((target("avx2,fma")))
#include "core/pairs/kernel_vectors.h"

/* Two products of 2 * 90 by 90 just fit in 16 bits, where the instruction would saturate. */
enum { LANE_SAMPLES = 2, LIMIT = 90, OFFSET = LIMIT, BLOCK_ROWS = 4 };
typedef Halves Sums;

static bool is_supported(void) {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
}

INLINE Sums accumulate(Sums sums, Words columns, Words row) {
    return sums + (Sums)_mm256_maddubs_epi16((__m256i)columns, (__m256i)row);
}

INLINE Shorts lower_shorts(Shorts a, Shorts b) {
    return (Shorts)_mm256_min_epi16((__m256i)a, (__m256i)b);
}

INLINE Shorts higher_shorts(Shorts a, Shorts b) {
    return (Shorts)_mm256_max_epi16((__m256i)a, (__m256i)b);
}

INLINE Shorts short_magnitude(Shorts a) {
    return (Shorts)_mm256_abs_epi16((__m256i)a);
}

INLINE Shorts excess_over(Shorts a, Shorts b) {
    return (Shorts)_mm256_subs_epu16((__m256i)a, (__m256i)b);
}

INLINE Shorts scaled(Shorts a, Shorts b) {
    return (Shorts)_mm256_mulhrs_epi16((__m256i)a, (__m256i)b);
}

INLINE bool any_lane(Shorts flags) {
    return _mm256_movemask_epi8((__m256i)flags);
}

INLINE Floats lower(Floats a, Floats b) {
    return _mm256_min_ps(a, b);
}

INLINE Floats higher(Floats a, Floats b) {
    return _mm256_max_ps(a, b);
}

INLINE Floats multiply_add(Floats a, Floats b, Floats c) {
    return _mm256_fmadd_ps(a, b, c);
}

INLINE uint64_t positive_lanes(Floats values) {
    return (uint64_t)_mm256_movemask_ps((Floats)(values > 0));
}

#include "core/pairs/kernel_body.h"

const Kernel avx2_kernel = {.name = "avx2",
                            .pair_nanoseconds = 0.3,
                            .sample_nanoseconds = 0.005,
                            .shares_from = {12, 64},
                            KERNEL_FUNCTIONS};

#endif
