/* A whole search for pairs, as every pair method runs it: bars, then the ranking, then the rows. */
#pragma once

#include "core/pairs/ledger.h"

typedef struct {
    size_t gene_count;
    Bars *bars;
    Ranking *ranking;
    Details *details; /* of the stored pairs */
} Found;

void found_clear(Found *found);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Found, found_clear)

typedef struct {
    const Statistic *statistic;
    const Bars *bars; /* by gene; nullptr to set them by Westfall and Young's shuffles */
    bool skipped[MAX_DIRECTIONS];
} Search;

bool search_pairs(const PairData *data, const Search *search, const SearchOptions *options,
                  Task task, Found *found, GError **error);

/* The same with one bar for all genes. */
bool search_above(const PairData *data, const Statistic *statistic, double bar,
                  const SearchOptions *options, Task task, Found *found, GError **error);
/* The caller frees the array. */
Bars *equal_bars(size_t gene_count, double bar);

/* Rough costs, for a job's estimate. */
typedef struct {
    size_t gene_count, sample_count;
    size_t labellings;
    double exact_share; /* of the pairs of a labelling, those that survive the screen */
    size_t depth;       /* of the maxima */
    size_t stored;
    size_t described; /* pairs whose p-values are worked out */
} Workload;

double search_seconds(const Kernel *kernel, const Workload *work);
double search_bytes(const Kernel *kernel, const Workload *work, int threads);
