/* For loops that are worth vector instructions, but not a kernel for each processor. */
#pragma once

/* Compiles a static function for AVX2 and FMA too, and picks one when the program starts: before
 * the thread sanitizer is ready for it. */
#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__)
#define WIDE_VECTORS __attribute__((target_clones("arch=x86-64-v3", "default")))
#else
#define WIDE_VECTORS
#endif
/* For what such a function calls, which is then compiled with it. */
#define INLINED static inline __attribute__((always_inline))

#define UNROLLED _Pragma("GCC unroll 16")
