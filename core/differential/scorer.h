/* Gives every gene its statistic under any order of the samples.
 *
 * Each gene's values are transformed once, in a way that ignores the labels: centred, ranked, or
 * turned into outliers or on/off calls. Every test but COPA then needs only sums by stage, which
 * are taken for a tile of genes at a time. COPA walks down each gene's sorted values. */
#pragma once

#include "core/differential/differential.h"

enum { TILE = 16 };

/* Of one gene's transformed values. Those by stage change with the order. */
typedef struct {
    size_t stage_count;
    double counts[MAX_STAGES], sums[MAX_STAGES];
    double squares[MAX_STAGES]; /* for the t test only */
    double count, total_squares;
} Moments;

/* d = numerator_factor * sqrt(between) / (spread_factor * sqrt(within / freedom) + s0) */
typedef struct {
    double numerator_factor, spread_factor, s0;
} SamScale;

typedef struct {
    DifferentialTest test;
    const Design *design;
    size_t gene_count, tile_count;
    size_t *unshuffled;    /* the order that leaves each sample where it is */
    size_t *counts;        /* by gene: its values; 0 where it cannot be judged */
    double *total_squares; /* by gene */
    /* By tile, position and gene, with 0 for a missing value. For COPA by gene, highest first. */
    double *values;
    double *present;     /* laid out as the tiles; nullptr when no value is missing, and for COPA */
    uint32_t *positions; /* COPA: whose each value is, then the positions of the missing ones */
    SamScale sam;
    bool as_chi_square; /* puts t and F on one scale, whatever their degrees of freedom */
} Scorer;

Scorer *scorer_new(const Matrix *matrix, const Design *design, DifferentialTest test, Task task,
                   GError **error);
void scorer_free(Scorer *scorer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scorer, scorer_free)

/* `order` is as design_shuffle gives it. Fills one Moments for each of the tile's TILE genes. */
void scorer_moments(const Scorer *scorer, size_t tile, const size_t *order, Moments *moments);

/* Sets statistics[shuffle * gene_count + gene] for `shuffle_count` orders that follow each other.
 * Higher is stronger, apart from the sign of t and Wilcoxon's z. */
void scorer_run(const Scorer *scorer, const size_t *orders, size_t shuffle_count,
                double *statistics);
