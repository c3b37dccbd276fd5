#include "tests/support/twin.h"

#include <glib.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

static const double *stage_of(const double *values, TwinPair pair, int stage) {
    return values + (stage ? pair.sizes[0] : 0);
}

double twin_r(TwinPair pair, int stage) {
    const double *x = stage_of(pair.x, pair, stage), *y = stage_of(pair.y, pair, stage);
    size_t count = pair.sizes[stage];
    if (!pair.ranks)
        return gsl_stats_correlation(x, 1, y, 1, count);
    g_autofree double *work = g_new(double, 2 * count);
    return gsl_stats_spearman(x, 1, y, 1, count, work);
}

double twin_z(TwinPair pair, int stage) {
    return atanh(fmax(-0.999999, fmin(0.999999, twin_r(pair, stage))));
}

double twin_ratio(TwinPair pair, int direction) {
    double floor = 1 / sqrt((double)pair.sizes[direction] - 3);
    return fabs(twin_z(pair, !direction)) / fmax(fabs(twin_z(pair, direction)), floor);
}

double twin_fisher(TwinPair pair) {
    return fabs(twin_z(pair, 1) - twin_z(pair, 0)) /
           sqrt(1 / ((double)pair.sizes[0] - 3) + 1 / ((double)pair.sizes[1] - 3));
}

double twin_ecf(TwinPair pair) {
    double share[2], mean[2], variance[2], a[2], b[2], above = 0, below = 0;
    for (int k = 0; k < 2; k++) {
        const double *x = stage_of(pair.x, pair, k), *y = stage_of(pair.y, pair, k);
        size_t n = pair.sizes[k];
        share[k] = (double)n / (double)(pair.sizes[0] + pair.sizes[1]);
        mean[k] = gsl_stats_mean(x, 1, n);
        variance[k] = gsl_stats_variance(x, 1, n);
        b[k] = gsl_stats_covariance(x, 1, y, 1, n) / variance[k];
        a[k] = gsl_stats_mean(y, 1, n) - b[k] * mean[k];
        below += share[k] * gsl_stats_variance(y, 1, n) * (1 - pow(twin_r(pair, k), 2));
    }
    for (int k = 0; k < 2; k++)
        above +=
            share[k] * share[0] * share[1] *
            (pow(a[0] - a[1] + (b[0] - b[1]) * mean[k], 2) + pow(b[0] - b[1], 2) * variance[k]);
    return above / below;
}

void twin_pool(double *values, size_t count) {
    g_autofree double *work = g_memdup2(values, count * sizeof(double));
    double median = gsl_stats_median(work, 1, count), mad = gsl_stats_mad0(values, 1, count, work);
    for (size_t i = 0; i < count; i++)
        values[i] = (values[i] - median) / mad;
}

int twin_falling(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a < b) - (a > b);
}
