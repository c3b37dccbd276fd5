#include "core/differential/transform.h"

#include <math.h>

#include "core/stats/spread.h"

/* Taking off one of the values first leaves a constant gene exactly 0. */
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

static void centre(double *values, size_t count) {
    Total total = {};
    for (size_t p = 0; p < count; p++)
        add_value(&total, &values[p]);
    double mean = total.sum / total.count;
    for (size_t p = 0; p < count; p++)
        values[p] -= mean;
}

static void centre_blocks(double *values, const Design *design) {
    g_autofree Total *totals = g_new0(Total, design->block_count);
    for (size_t p = 0; p < design->sample_count; p++)
        add_value(&totals[design->blocks[p]], &values[p]);
    for (size_t p = 0; p < design->sample_count; p++)
        values[p] -= totals[design->blocks[p]].sum / totals[design->blocks[p]].count;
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
            centre_blocks(values, design);
        centred_ranks(values, count, sorted);
        return true;
    default:
        if (design->blocks)
            centre_blocks(values, design);
        else
            centre(values, count);
        return true;
    }
}
