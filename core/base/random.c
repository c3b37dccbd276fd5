#include "core/base/random.h"

#include <gsl/gsl_cdf.h>

static uint64_t mix(uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

uint64_t random_bits(Random *random) {
    return mix(random->state += 0x9e3779b97f4a7c15U);
}

Random random_stream(uint64_t seed, uint64_t stream) {
    Random root = {seed};
    return (Random){mix(random_bits(&root) + stream)};
}

size_t random_below(Random *random, size_t bound) {
    /* The bias, bound / 2^64, is far below anything that a test could show. */
    return (size_t)(random_bits(random) % bound);
}

double random_uniform(Random *random) {
    return ((double)(random_bits(random) >> 12) + 0.5) * 0x1p-52;
}

double random_normal(Random *random) {
    return gsl_cdf_ugaussian_Pinv(random_uniform(random));
}

void random_shuffle(Random *random, size_t *items, size_t count) {
    for (size_t left = count; left > 1; left--) {
        size_t chosen = random_below(random, left), item = items[chosen];
        items[chosen] = items[left - 1];
        items[left - 1] = item;
    }
}
