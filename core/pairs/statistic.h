/* What the engine needs to know of a statistic on pairs of genes. */
#pragma once

#include <math.h>

#include "core/pairs/tile.h"

/* One gene in one labelling. */
typedef struct {
    double mean[STAGES], sd[STAGES];
} Moments;

typedef struct {
    double r[STAGES];
    const Moments *a, *b;
} Pair;

typedef struct Statistic Statistic;
/* A method may put this at the head of a struct of its own. */
struct Statistic {
    size_t direction_count; /* 1, or 2 for gains and losses apart */
    /* Sets one value for each direction. None is negative, and higher is more extreme. */
    void (*measure)(const Statistic *statistic, const Pair *pair, double *values);

    Screen screen;
    double constants[STAGES];
    /* A cut that the screen passes wherever the value exceeds `bar`. It never falls as the bar
     * rises. NULL when that is the bar itself. */
    double (*cut)(const Statistic *statistic, size_t direction, double bar);
};

/* Two values this close, in proportion, count as equal: a shuffle that happens to restore the
 * observed labels gives the observed values but for rounding. */
#define TIE 1e-9

static inline double fisher_z(double r) {
    return atanh(CLAMP(r, -MAX_CORRELATION, MAX_CORRELATION));
}

/* Of Fisher's z. */
static inline double standard_error(size_t sample_count) {
    return 1 / sqrt((double)sample_count - 3);
}
