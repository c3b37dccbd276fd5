#include "core/stats/folds.h"

#include <glib.h>

#include "core/stats/ranks.h"

void assign_folds(size_t count, const size_t *strata, const size_t *groups, size_t fold_count,
                  Random *random, size_t *folds) {
    /* Each group is a chain of samples that ends with `count`. */
    g_autofree size_t *first = g_new(size_t, count), *next = g_new(size_t, count);
    g_autofree size_t *shuffled = g_new(size_t, count), *sizes = g_new0(size_t, count);
    size_t stratum_count = 1;
    for (size_t i = 0; i < count; i++) {
        first[i] = count;
        shuffled[i] = i;
        stratum_count = MAX(stratum_count, strata ? strata[i] + 1 : 1);
    }
    for (size_t i = 0; i < count; i++) {
        size_t group = groups ? groups[i] : i;
        next[i] = first[group];
        first[group] = i;
        sizes[group]++;
    }

    /* Large groups go first, so that small ones can even out the folds. */
    random_shuffle(random, shuffled, count);
    g_autofree double *keys = g_new(double, count);
    g_autofree Ranked *by_size = g_new(Ranked, 2 * count);
    for (size_t i = 0; i < count; i++)
        keys[i] = -(double)sizes[shuffled[i]];
    sort_present(keys, count, by_size);

    g_autofree size_t *loads = g_new0(size_t, fold_count *stratum_count);
    g_autofree size_t *totals = g_new0(size_t, fold_count);
    for (size_t rank = 0; rank < count && by_size[rank].value < 0; rank++) {
        size_t head = first[shuffled[by_size[rank].index]], best = 0, least = SIZE_MAX;
        for (size_t fold = 0; fold < fold_count; fold++) {
            size_t crowding = 0;
            for (size_t i = head; i < count; i = next[i])
                crowding += loads[fold * stratum_count + (strata ? strata[i] : 0)];
            crowding = crowding * (count + 1) + totals[fold];
            if (crowding < least) {
                least = crowding;
                best = fold;
            }
        }
        for (size_t i = head; i < count; i = next[i]) {
            folds[i] = best;
            loads[best * stratum_count + (strata ? strata[i] : 0)]++;
            totals[best]++;
        }
    }
}
