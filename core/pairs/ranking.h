/* The second pass: the observed pairs that pass the bars, and their q-values from control shuffles
 * through the same bars.
 *
 * Only the best pairs are stored. The rest, and all control pairs, are counted at a falling series
 * of levels: first each stored score, then a fine fixed grid below them. Counts from separate
 * ranges of shuffles add up. */
#pragma once

#include "core/pairs/keep.h"

typedef struct {
    size_t stored;
    Kept *pairs; /* by falling score */
    uint64_t gains, losses;

    size_t level_count; /* the first `stored` are those of the pairs */
    double *levels;
    uint64_t *ranks;    /* the observed pairs at or above each level */
    uint64_t *controls; /* the control pairs at or above a level, and below the last */
    size_t control_shuffles;
    double *q; /* by level; from ranking_finish */
} Ranking;

Ranking *ranking_observe(const PairData *data, const Rule *rule, size_t max_pairs, Task task,
                         GError **error);
bool ranking_add_controls(Ranking *ranking, const PairData *data, const Rule *rule,
                          Shuffles shuffles, Task task, GError **error);
void ranking_finish(Ranking *ranking);
/* Allocates the arrays that go by level. */
bool ranking_make_room(Ranking *ranking, size_t room, GError **error);
void ranking_free(Ranking *ranking);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ranking, ranking_free)

/* These count all pairs, stored or not. */
uint64_t ranking_kept(const Ranking *ranking);
uint64_t ranking_significant(const Ranking *ranking, double fdr);
double ranking_expected(const Ranking *ranking);
