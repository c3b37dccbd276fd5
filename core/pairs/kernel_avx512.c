/* The kernel for x86-64 processors with AVX-512 and its dot products of bytes (VNNI). */
#ifdef __x86_64__

#include <immintrin.h>

#define LANES 16
#define TARGET __attribute__((target("avx512f,avx512bw,avx512dq,avx512vl,avx512vnni")))
#include "core/pairs/kernel_vectors.h"

enum { LANE_SAMPLES = 4, LIMIT = 127, OFFSET = LIMIT, BLOCK_ROWS = 8 };
typedef Words Sums;

static bool is_supported(void) {
    return __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
           __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512vnni");
}

INLINE Sums accumulate(Sums sums, Words columns, Words row) {
    return (Sums)_mm512_dpbusd_epi32((__m512i)sums, (__m512i)columns, (__m512i)row);
}

INLINE Shorts lower_shorts(Shorts a, Shorts b) {
    return (Shorts)_mm512_min_epi16((__m512i)a, (__m512i)b);
}

INLINE Shorts higher_shorts(Shorts a, Shorts b) {
    return (Shorts)_mm512_max_epi16((__m512i)a, (__m512i)b);
}

INLINE Shorts short_magnitude(Shorts a) {
    return (Shorts)_mm512_abs_epi16((__m512i)a);
}

INLINE Shorts excess_over(Shorts a, Shorts b) {
    return (Shorts)_mm512_subs_epu16((__m512i)a, (__m512i)b);
}

INLINE Shorts scaled(Shorts a, Shorts b) {
    return (Shorts)_mm512_mulhrs_epi16((__m512i)a, (__m512i)b);
}

INLINE bool any_lane(Shorts flags) {
    return _mm512_movepi16_mask((__m512i)flags);
}

INLINE Floats lower(Floats a, Floats b) {
    return _mm512_min_ps(a, b);
}

INLINE Floats higher(Floats a, Floats b) {
    return _mm512_max_ps(a, b);
}

INLINE Floats multiply_add(Floats a, Floats b, Floats c) {
    return _mm512_fmadd_ps(a, b, c);
}

INLINE uint64_t positive_lanes(Floats values) {
    return _mm512_cmp_ps_mask(values, _mm512_setzero_ps(), _CMP_GT_OQ);
}

#include "core/pairs/kernel_body.h"

const Kernel avx512_kernel = {.name = "avx512",
                              .pair_nanoseconds = 0.15,
                              .sample_nanoseconds = 0.0025,
                              .shares_from = {32, 128},
                              KERNEL_FUNCTIONS};

#include "core/pairs/kernel_amx.h"

#endif
