/* The kernel for Arm processors with dot products of bytes: Neoverse, Graviton 2, Apple M1 and
 * later. */
#ifdef __aarch64__

#include <arm_neon.h>
#include <sys/auxv.h>

#define LANES 4
#define TARGET __attribute__((target("arch=armv8.2-a+dotprod")))
#include "core/pairs/kernel_vectors.h"

enum { LANE_SAMPLES = 4, LIMIT = 127, OFFSET = 0, BLOCK_ROWS = 8 };
typedef Words Sums;

static bool is_supported(void) {
    return getauxval(AT_HWCAP) & HWCAP_ASIMDDP;
}

INLINE Sums accumulate(Sums sums, Words columns, Words row) {
    return (Sums)vdotq_s32((int32x4_t)sums, (int8x16_t)columns, (int8x16_t)row);
}

INLINE Shorts lower_shorts(Shorts a, Shorts b) {
    return vminq_s16(a, b);
}

INLINE Shorts higher_shorts(Shorts a, Shorts b) {
    return vmaxq_s16(a, b);
}

INLINE Shorts short_magnitude(Shorts a) {
    return vabsq_s16(a);
}

INLINE Shorts excess_over(Shorts a, Shorts b) {
    return (Shorts)vqsubq_u16((uint16x8_t)a, (uint16x8_t)b);
}

INLINE Shorts scaled(Shorts a, Shorts b) {
    return vqrdmulhq_s16(a, b);
}

INLINE bool any_lane(Shorts flags) {
    return vmaxvq_u32((uint32x4_t)flags);
}

INLINE Floats lower(Floats a, Floats b) {
    return vminnmq_f32(a, b);
}

INLINE Floats higher(Floats a, Floats b) {
    return vmaxnmq_f32(a, b);
}

INLINE Floats multiply_add(Floats a, Floats b, Floats c) {
    return vfmaq_f32(c, a, b);
}

INLINE uint64_t positive_lanes(Floats values) {
    return vaddvq_u32(vcgtzq_f32(values) & (uint32x4_t){1, 2, 4, 8});
}

#include "core/pairs/kernel_body.h"

/* The times are the AVX2 kernel's: this one's have not been measured. */
const Kernel neon_kernel = {.name = "neon",
                            .pair_nanoseconds = 0.3,
                            .sample_nanoseconds = 0.005,
                            .shares_from = {32, 128},
                            KERNEL_FUNCTIONS};

#endif
