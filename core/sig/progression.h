/* Whether a method's pairs depend on the order of the stages: the re-identification scale (RS) and
 * the progression score (PS) of Mo et al. 2009. */
#pragma once

#include "core/pairs/ledger.h"

/* The bins cover every ratio of two p-values. */
enum { PS_BINS = 1240 };
constexpr double PS_BIN_WIDTH = 0.5;

static inline double ps_bin_start(size_t bin) {
    return ((double)bin - PS_BINS / 2.0) * PS_BIN_WIDTH;
}

typedef struct {
    double rs, rs_p, ps_mean, ps_p;
    double *scores;         /* the PS of each pair */
    size_t useful_shuffles; /* those that kept any pair */
    uint64_t observed[PS_BINS], shuffled[PS_BINS];
} Progression;

void progression_clear(Progression *progression);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Progression, progression_clear)

/* One pair's PS. *value becomes its statistic with the stages swapped. */
double progression_score(const Rule *rule, const Pair *pair, size_t direction, double *value);

/* For `count` pairs that passed the rule, of which only the genes and directions are read. Each
 * shuffle's best `count` kept pairs, or all if it has fewer, stand against them. */
bool progression_run(const PairData *data, const Rule *rule, const Kept *pairs, size_t count,
                     uint64_t seed, size_t permutations, Task task, Progression *progression,
                     GError **error);

/* The shuffles of progression_run, for a ledger whose `max_pairs` is the count of pairs. */
Counter progression_counter(size_t shuffles, double rs, double ps_mean);

/* A statistic that does not change when the stages swap keeps every pair again, with the same
 * p-value, in any labelling. */
Progression progression_of_symmetric(size_t count);
