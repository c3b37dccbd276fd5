#include "core/stats/fdr.h"

#include <glib.h>
#include <math.h>

#include "core/stats/ranks.h"

void benjamini_hochberg(const double *p, size_t count, double *q) {
    g_autofree Ranked *sorted = g_new(Ranked, 2 * count);
    size_t tests = sort_present(p, count, sorted);
    for (size_t i = 0; i < count; i++)
        q[i] = NAN;
    double least = 1;
    for (size_t rank = tests; rank > 0; rank--) {
        least = fmin(least, sorted[rank - 1].value * (double)tests / (double)rank);
        q[sorted[rank - 1].index] = least;
    }
}
