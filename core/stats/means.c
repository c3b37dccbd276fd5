#include "core/stats/means.h"

#include <glib.h>
#include <math.h>

double mean_of_present(const double *values, size_t count) {
    double sum = 0, present = 0;
    for (size_t i = 0; i < count; i++)
        if (!isnan(values[i])) {
            sum += values[i];
            present++;
        }
    return present > 0 ? sum / present : NAN;
}

/* The values count from the first of them, so that equal ones leave no rounding error. */
typedef struct {
    double origin, sum, count;
} Total;

static inline void add_value(Total *total, double *value) {
    if (isnan(*value))
        return;
    if (total->count++ == 0)
        total->origin = *value;
    *value -= total->origin;
    total->sum += *value;
}

void subtract_mean(double *values, size_t count) {
    Total total = {};
    for (size_t i = 0; i < count; i++)
        add_value(&total, &values[i]);
    double mean = total.sum / total.count;
    for (size_t i = 0; i < count; i++)
        values[i] -= mean;
}

void subtract_block_means(double *values, size_t count, const size_t *blocks, size_t block_count) {
    g_autofree Total *totals = g_new0(Total, block_count);
    for (size_t i = 0; i < count; i++)
        add_value(&totals[blocks[i]], &values[i]);
    for (size_t i = 0; i < count; i++)
        values[i] -= totals[blocks[i]].sum / totals[blocks[i]].count;
}
