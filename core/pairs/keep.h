/* The walk against fixed bars: a pair is kept when it passes the bars of both its genes. */
#pragma once

#include <pthread.h>

#include "core/pairs/walk.h"

typedef struct {
    double of[MAX_DIRECTIONS];
} Bars;

typedef struct {
    const Statistic *statistic;
    const Bars *bars; /* by gene */
    bool skipped[MAX_DIRECTIONS];
} Rule;

typedef struct {
    double score; /* the value over the higher of the two bars: above 1 */
    uint32_t a, b;
    uint8_t direction;
    bool is_loss; /* the correlation is stronger in the early stage */
} Kept;

/* A pair's score; 0 where it is not kept. */
double rule_score(const Rule *rule, size_t a, size_t b, size_t direction, double value);

typedef struct {
    void *context;
    /* Called from any thread. Returns a score that is too low to be of further use in this slot's
     * labelling, or 0: the walk may then skip pairs that score less. */
    double (*keep)(void *context, const Visit *visit, const Kept *kept);
    /* As in a Walk. */
    void (*finish)(void *context, size_t slot, size_t index, const Labelling *labelling);
} Keeper;

/* nullptr for the observed labelling. */
bool keep_pairs(const PairData *data, const Shuffles *shuffles, const Rule *rule, Keeper keeper,
                Task task, GError **error);

/* The best of the pairs that it is offered, in memory that grows no further than its limit. */
typedef struct {
    pthread_mutex_t lock;
    size_t limit, count, room;
    Kept *items;
    _Atomic double threshold; /* a lower score is no longer wanted */
    bool out_of_memory;
} Shortlist;

void shortlist_init(Shortlist *list, size_t limit);
void shortlist_clear(Shortlist *list);
/* From any thread. */
void shortlist_offer(Shortlist *list, const Kept *kept);
/* Leaves the best `limit` by falling score, then by genes and direction. */
bool shortlist_finish(Shortlist *list, GError **error);
