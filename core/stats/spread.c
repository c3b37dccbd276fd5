#include "core/stats/spread.h"

#include <math.h>

Spread robust_spread(const double *values, size_t count, Ranked *scratch) {
    size_t present = sort_present(values, count, scratch);
    double median = sorted_quantile(scratch, present, 0.5);
    /* The deviations fall from both ends inwards, so merging the ends sorts them. */
    Ranked *deviations = scratch + count;
    for (size_t low = 0, high = present; low < high;) {
        double below = median - scratch[low].value, above = scratch[high - 1].value - median;
        deviations[high - low - 1].value = below > above ? below : above;
        if (below > above)
            low++;
        else
            high--;
    }
    return (Spread){median, 1.4826 * sorted_quantile(deviations, present, 0.5)};
}
