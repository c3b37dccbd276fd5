#include "core/differential/transform.h"

#include <math.h>

#include "core/stats/means.h"
#include "core/stats/spread.h"

static void centred_ranks(double *values, size_t count, Ranked *sorted) {
    size_t present = sort_present(values, count, sorted);
    mean_ranks(sorted, present, values);
    for (size_t p = 0; p < count; p++)
        values[p] -= (double)(present + 1) / 2;
}

static bool scale_robustly(double *values, size_t count, Ranked *sorted) {
    Spread spread = robust_spread(values, count, sorted);
    for (size_t p = 0; p < count; p++)
        values[p] = (values[p] - spread.median) / spread.mad;
    return spread.mad > 0;
}

static void keep_outliers(double *values, size_t count, Ranked *sorted) {
    size_t present = sort_present(values, count, sorted);
    double fence =
        2 * sorted_quantile(sorted, present, 0.75) - sorted_quantile(sorted, present, 0.25);
    /* Rounded data put values exactly on the fence, where the last bit must not decide. */
    for (size_t i = 0; i < present && sorted[i].value <= fence + 1e-9; i++)
        values[sorted[i].index] = 0;
}

static bool call_expressed(double *values, size_t count, Ranked *sorted) {
    size_t present = sort_present(values, count, sorted);
    double threshold = barcode_threshold(sorted, present);
    for (size_t i = 0; i < present; i++)
        values[sorted[i].index] = sorted[i].value > threshold;
    return !isnan(threshold);
}

bool transform_gene(DifferentialTest test, const Design *design, double *values, Ranked *sorted) {
    size_t count = design->sample_count;
    switch (test) {
    case TEST_COPA:
        return scale_robustly(values, count, sorted);
    case TEST_OUTLIER_SUM:
        if (!scale_robustly(values, count, sorted))
            return false;
        keep_outliers(values, count, sorted);
        return true;
    case TEST_BARCODE:
        return call_expressed(values, count, sorted);
    case TEST_WILCOXON:
        if (design->blocks)
            subtract_block_means(values, count, design->blocks, design->block_count);
        centred_ranks(values, count, sorted);
        return true;
    default:
        if (design->blocks)
            subtract_block_means(values, count, design->blocks, design->block_count);
        else
            subtract_mean(values, count);
        return true;
    }
}
