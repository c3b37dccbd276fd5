/* Seeded random numbers (SplitMix64). Published results depend on these exact sequences, which is
 * why they are defined here and not left to a library's version. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t state;
} Random;

/* Stream number `stream` of a seed. It depends on those two alone, so any thread or machine can
 * draw any stream. */
Random random_stream(uint64_t seed, uint64_t stream);
uint64_t random_bits(Random *random);
/* Uniform on 0 .. bound - 1. */
size_t random_below(Random *random, size_t bound);
/* Uniform on the open interval (0, 1). */
double random_uniform(Random *random);
double random_normal(Random *random);
void random_shuffle(Random *random, size_t *items, size_t count);
