#include "core/differential/transform.h"

#include <math.h>

#include "core/stats/spread.h"

/* `blocks` may be NULL. Taking off one of the values first leaves a constant gene exactly 0. */
static void centre(double *values, size_t count, const size_t *blocks, size_t block_count) {
    struct {
        double origin, sum, count;
    } *totals = g_malloc0_n(blocks ? block_count : 1, sizeof *totals);
    for (size_t p = 0; p < count; p++) {
        size_t block = blocks ? blocks[p] : 0;
        if (isnan(values[p]))
            continue;
        if (totals[block].count++ == 0)
            totals[block].origin = values[p];
        values[p] -= totals[block].origin;
        totals[block].sum += values[p];
    }
    for (size_t p = 0; p < count; p++) {
        size_t block = blocks ? blocks[p] : 0;
        values[p] -= totals[block].sum / totals[block].count;
    }
    g_free(totals);
}

static void centred_ranks(double *values, size_t count, Ranked *sorted) {
    size_t present = sort_present(values, count, 1, sorted);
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
    size_t present = sort_present(values, count, 1, sorted);
    double fence =
        2 * sorted_quantile(sorted, present, 0.75) - sorted_quantile(sorted, present, 0.25);
    /* Rounded data put values exactly on the fence, where the last bit must not decide. */
    for (size_t i = 0; i < present && sorted[i].value <= fence + 1e-9; i++)
        values[sorted[i].index] = 0;
}

static bool call_expressed(double *values, size_t count, Ranked *sorted) {
    size_t present = sort_present(values, count, 1, sorted);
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
            centre(values, count, design->blocks, design->block_count);
        centred_ranks(values, count, sorted);
        return true;
    default:
        centre(values, count, design->blocks, design->block_count);
        return true;
    }
}
