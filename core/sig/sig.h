/* SIG (Mo et al. 2009): the gene pairs that gain or lose co-expression between two stages.
 * docs/methods/sig.md defines it. */
#pragma once

#include "core/pairs/search.h"
#include "core/sig/null.h"

typedef enum { SELECTION_ADJUSTED, SELECTION_NOMINAL } SigSelection;
typedef enum { DIRECTIONS_BOTH, DIRECTIONS_GAIN, DIRECTIONS_LOSS } Directions;

typedef struct {
    double floor;         /* in standard errors */
    double step_variance; /* NAN fits one for each gene */
    SigSelection selection;
    Directions directions;
} SigOptions;

/* The two ratios. Its constants are the stages' floors, in z. */
typedef struct {
    Statistic base;
    const Null *nulls; /* by gene */
} SigStatistic;

/* `sizes` are those of pair_sizes. */
SigStatistic sig_statistic(const size_t sizes[STAGES], double floor, const Null *nulls);

/* The floor, in z, under the denominator of a direction: the one that null.h takes. */
static inline double sig_floor(const Statistic *statistic, Direction direction) {
    return statistic->constants[direction == GAIN ? EARLY : LATE];
}

/* Sets the `skipped` of a Search or a Rule. */
static inline void sig_skip(Directions wanted, bool skipped[MAX_DIRECTIONS]) {
    skipped[GAIN] = wanted == DIRECTIONS_LOSS;
    skipped[LOSS] = wanted == DIRECTIONS_GAIN;
}

/* In the details, `statistic` is the ratio with its sign. The caller frees *nulls, one a gene. */
bool sig_run(const PairData *data, const SigOptions *options, const SearchOptions *search,
             Task task, Found *found, Null **nulls, GError **error);
