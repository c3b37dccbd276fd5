/* The inner loop on AVX2, four genes at a time. */
#include "core/bsm/steps.h"

#ifdef __x86_64__
#include <immintrin.h>

#define TARGET __attribute__((target("avx2")))
typedef int64_t Lanes __attribute__((vector_size(32)));

/* Looks up each half of each byte, and sums the bytes of a lane. */
TARGET static inline Lanes count_bits(Lanes words) {
    __m256i table =
        _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
    __m256i half = _mm256_set1_epi8(15);
    __m256i low = _mm256_shuffle_epi8(table, (__m256i)words & half);
    __m256i high = _mm256_shuffle_epi8(table, _mm256_srli_epi64((__m256i)words, 4) & half);
    return (Lanes)_mm256_sad_epu8(_mm256_add_epi8(low, high), _mm256_setzero_si256());
}

/* Counts fit in 32 bits, which saves one of the three partial products. */
TARGET static inline Lanes times(Lanes counts, int64_t factor) {
    __m256i whole = _mm256_set1_epi64x(factor);
    __m256i high = _mm256_mul_epu32((__m256i)counts, _mm256_srli_epi64(whole, 32));
    return (Lanes)(_mm256_mul_epu32((__m256i)counts, whole) + _mm256_slli_epi64(high, 32));
}

TARGET static inline Lanes larger(Lanes a, Lanes b) {
    return (Lanes)_mm256_blendv_epi8((__m256i)b, (__m256i)a, (__m256i)(a > b));
}

#define JUDGE judge_avx2
#include "core/bsm/judge_body.h"
#endif
