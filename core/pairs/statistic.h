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
    double z[STAGES];       /* Fisher's, of r clipped to MAX_CORRELATION */
    size_t a, b;            /* the genes */
    const Moments *moments; /* by gene */
} Pair;

/* What is reported of a pair. What a method does not have is NAN. */
typedef struct {
    double r[STAGES];
    double statistic;
    double p[2]; /* nominal: under each gene's null, or the pair's own in p[0] */
    double adjusted_p;
} Details;

typedef struct Statistic Statistic;
/* A method may put this at the head of a struct of its own. */
struct Statistic {
    size_t direction_count; /* 1, or 2 for gains and losses apart */
    /* Sets one value for each direction. None is negative, and higher is more extreme. */
    void (*measure)(const Statistic *statistic, const Pair *pair, double *values);

    /* Sets `p`, and may change `statistic`, which comes as the measured value. */
    void (*describe)(const Statistic *statistic, const Pair *pair, size_t direction,
                     Details *details);

    Screen screen;
    double constants[STAGES];
    /* A cut that the screen passes wherever the value exceeds `bar`. It never falls as the bar
     * rises. nullptr when that is the bar itself. */
    double (*cut)(const Statistic *statistic, size_t direction, double bar);
};

/* All but the adjusted p-value. *value becomes the measured one. */
static inline Details statistic_details(const Statistic *statistic, const Pair *pair,
                                        size_t direction, double *value) {
    double values[MAX_DIRECTIONS];
    statistic->measure(statistic, pair, values);
    *value = values[direction];
    Details details = {{pair->r[EARLY], pair->r[LATE]}, *value, {NAN, NAN}, NAN};
    statistic->describe(statistic, pair, direction, &details);
    return details;
}

/* Two values this close, in proportion, count as equal: a shuffle that happens to restore the
 * observed labels gives the observed values but for rounding. */
constexpr double TIE = 1e-9;

/* A denominator counts as at least this, in z. */
constexpr double LEAST_FLOOR = 1e-6;

/* Of Fisher's z. */
static inline double standard_error(size_t sample_count) {
    return 1 / sqrt((double)sample_count - 3);
}
