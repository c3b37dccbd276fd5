/* The walk over all pairs of genes, in the observed labelling or in a range of shuffles. It holds
 * no table of pairs: it screens them a tile at a time, and hands the survivors to a visitor. */
#pragma once

#include <stdatomic.h>

#include "core/pairs/group.h"

/* Shuffle number k depends on the seed and k alone, so any range of them can run anywhere. */
typedef struct {
    uint64_t seed, first;
    size_t count;
} Shuffles;

/* A few labellings are walked at once, each in a slot below walk_slots(). */
typedef struct {
    size_t slot;
    int worker;
    Pair pair; /* a < b */
    double values[MAX_DIRECTIONS];
} Visit;

typedef struct {
    const Statistic *statistic;
    /* By slot, then gene, then direction (MAX_DIRECTIONS of them), from statistic_cut. Cuts may
     * rise during the walk. */
    _Atomic float *cuts;
    bool lower_cut; /* a pair matters when it passes either gene's cut, not only both */

    void *context;
    /* Called from any thread, in no set order, for every pair that matters and some others. Returns
     * whether it raised a cut. */
    bool (*visit)(void *context, const Visit *visit);
    /* Called by the walk's own caller's thread before and after each labelling, in their order.
     * `index` counts from the first of the range. `finish` may be nullptr. */
    void (*begin)(void *context, size_t slot);
    void (*finish)(void *context, size_t slot, size_t index, const Labelling *labelling);
} Walk;

/* A whole number of groups of `capacity`. */
size_t walk_slots(size_t gene_count, size_t sample_count, size_t capacity, int threads);
size_t data_slots(const PairData *data, Task task);
/* nullptr for the observed labelling. */
bool walk_pairs(const PairData *data, const Shuffles *shuffles, const Walk *walk, Task task,
                GError **error);

/* The cut for a bar, rounded to the safe side. */
float statistic_cut(const Statistic *statistic, size_t direction, double bar);
