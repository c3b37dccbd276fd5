/* The inner loop on AVX-512 with its population count, eight genes at a time. */
#include "core/bsm/steps.h"

#ifdef __x86_64__
#include <immintrin.h>

#define TARGET __attribute__((target("avx512vpopcntdq,avx512dq")))
typedef int64_t Lanes __attribute__((vector_size(64)));

TARGET static inline Lanes count_bits(Lanes words) {
    return (Lanes)_mm512_popcnt_epi64((__m512i)words);
}

TARGET static inline Lanes times(Lanes counts, int64_t factor) {
    return counts * factor;
}

TARGET static inline Lanes larger(Lanes a, Lanes b) {
    return (Lanes)_mm512_max_epi64((__m512i)a, (__m512i)b);
}

#define JUDGE judge_avx512
#include "core/bsm/judge_body.h"
#endif
