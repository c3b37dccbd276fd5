/* The first pass (Westfall and Young). Each shuffle gives a gene one maximum over its partners, in
 * each direction. The lowest of the top few is the gene's bar. */
#pragma once

#include "core/pairs/walk.h"

typedef struct {
    size_t gene_count, shuffle_count;
    size_t depth; /* how many maxima are kept */
    /* For each gene and direction (MAX_DIRECTIONS of them), a heap with the lowest on top. */
    double *heaps;
} Maxima;

/* floor(alpha * (permutations + 1)); 0, with an error, where that is too few. */
size_t maxima_depth(double alpha, size_t permutations, GError **error);

Maxima *maxima_new(size_t gene_count, size_t depth, GError **error);
void maxima_free(Maxima *maxima);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Maxima, maxima_free)

/* Ranges may be added in any order, or to separate Maxima that are then merged. */
bool maxima_add_shuffles(Maxima *maxima, const PairData *data, const Statistic *statistic,
                         Shuffles shuffles, Task task, GError **error);
void maxima_merge(Maxima *maxima, const Maxima *other);
/* Offers maxima that were found elsewhere to heap number `heap`. */
void maxima_offer(Maxima *maxima, size_t heap, const double *values, size_t count);

double maxima_bar(const Maxima *maxima, size_t gene, size_t direction);
/* The adjusted p-value of a value above the bar. */
double maxima_p(const Maxima *maxima, size_t gene, size_t direction, double value);
