/* The inner loop for any processor, and the choice among its versions. */
#include "core/bsm/steps.h"

typedef int64_t Lanes __attribute__((vector_size(8)));

static inline Lanes count_bits(Lanes words) {
    return (Lanes){__builtin_popcountll((uint64_t)words[0])};
}

static inline Lanes times(Lanes counts, int64_t factor) {
    return counts * factor;
}

static inline Lanes larger(Lanes a, Lanes b) {
    return (Lanes){MAX(a[0], b[0])};
}

#define TARGET
#define JUDGE judge_plain
#include "core/bsm/judge_body.h"

Judge *choose_judge(const char *kernel) {
    if (g_strcmp0(kernel, "plain") == 0)
        return judge_plain;
#ifdef __x86_64__
    if (g_strcmp0(kernel, "avx2") != 0 && __builtin_cpu_supports("avx512vpopcntdq") &&
        __builtin_cpu_supports("avx512dq"))
        return judge_avx512;
    if (__builtin_cpu_supports("avx2"))
        return judge_avx2;
#endif
    return judge_plain;
}
