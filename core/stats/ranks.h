/* Sorting, ranks and quantiles of values that may be missing (NAN). */
#pragma once

#include <stddef.h>

typedef struct {
    double value;
    size_t index;
} Ranked;

/* Puts the present ones of `count` values into `sorted` in rising order, equal
 * values by index, and returns their number. `sorted` has room for 2 * count: half is scratch. */
size_t sort_present(const double *values, size_t count, Ranked *sorted);

/* Fills `order` with the indices by rising `first`, then by rising `second`. No key is NAN. */
void order_by_keys(const double *first, const double *second, size_t count, size_t *order);

/* The end of the run of equal values that begins at `start`. */
static inline size_t tie_end(const Ranked *sorted, size_t count, size_t start) {
    size_t end = start + 1;
    while (end < count && sorted[end].value == sorted[start].value)
        end++;
    return end;
}

/* Sets ranks[index], from 1, for each sorted value; ties take their mean rank. */
void mean_ranks(const Ranked *sorted, size_t count, double *ranks);

/* R's default quantile (type 7); NAN of no values. */
double sorted_quantile(const Ranked *sorted, size_t count, double probability);
