#include "core/differential/statistics.h"

#include <math.h>

#include "core/stats/tails.h"

/* A sum of squares this far below the gene's total is rounding error. */
static double unless_rounding(double squares, const Moments *moments) {
    return squares > 1e-12 * moments->total_squares ? squares : 0;
}

/* The values are centred, so the other stages' sum is this stage's, negated. */
static double welch_t(const Moments *moments, size_t stage, double *freedom) {
    double own = moments->counts[stage], rest = moments->count - own, sum = moments->sums[stage];
    if (own < 2 || rest < 2)
        return NAN;
    double squares = moments->squares[stage], own_mean = sum / own, rest_mean = -sum / rest;
    double own_error = unless_rounding(squares - sum * own_mean, moments) / (own * (own - 1));
    double rest_error =
        unless_rounding(moments->total_squares - squares + sum * rest_mean, moments) /
        (rest * (rest - 1));
    double variance = own_error + rest_error;
    if (freedom)
        *freedom = variance * variance /
                   (own_error * own_error / (own - 1) + rest_error * rest_error / (rest - 1));
    return variance > 0 ? (own_mean - rest_mean) / sqrt(variance) : NAN;
}

/* The ranks' own sum of squares holds the correction for ties. */
static double wilcoxon_z(const Moments *moments, size_t stage) {
    double all = moments->count, own = moments->counts[stage], sum = moments->sums[stage];
    double variance = own * (all - own) * moments->total_squares / (all * (all - 1));
    return variance > 0 ? (sum == 0 ? 0 : sum - copysign(0.5, sum)) / sqrt(variance) : NAN;
}

/* With two stages both contrasts are one test; the later stage's gives the sign. */
static size_t first_contrast(const Moments *moments) {
    return moments->stage_count == 2;
}

static double contrast(DifferentialTest test, const Moments *moments, size_t stage,
                       double *freedom) {
    return test == TEST_T ? welch_t(moments, stage, freedom) : wilcoxon_z(moments, stage);
}

static double largest_contrast(DifferentialTest test, const Moments *moments) {
    double largest = NAN;
    for (size_t stage = first_contrast(moments); stage < moments->stage_count; stage++) {
        double value = contrast(test, moments, stage, nullptr);
        if (isnan(largest) || fabs(value) > fabs(largest))
            largest = value;
    }
    return largest;
}

typedef struct {
    double between, within, between_freedom, within_freedom;
} Anova;

static inline Anova anova(const Moments *moments) {
    double between = 0, stages = 0;
    for (size_t stage = 0; stage < moments->stage_count; stage++)
        if (moments->counts[stage] > 0) {
            between += moments->sums[stage] * moments->sums[stage] / moments->counts[stage];
            stages++;
        }
    if (stages < 2 || moments->count == stages || !isfinite(moments->total_squares))
        return (Anova){NAN, NAN, NAN, NAN};
    return (Anova){between, unless_rounding(moments->total_squares - between, moments), stages - 1,
                   moments->count - stages};
}

static double f_ratio(Anova table) {
    if (!(table.within > 0))
        return NAN;
    return table.between * table.within_freedom / (table.within * table.between_freedom);
}

void sam_parts(const SamScale *scale, const Moments *moments, double *numerator, double *spread) {
    Anova table = anova(moments);
    *numerator = scale->numerator_factor * sqrt(table.between);
    *spread = scale->spread_factor * sqrt(table.within / table.within_freedom);
}

static double sam_d(const SamScale *scale, const Moments *moments) {
    double numerator, spread;
    sam_parts(scale, moments, &numerator, &spread);
    return spread + scale->s0 > 0 ? numerator / (spread + scale->s0) : NAN;
}

/* Bartlett's form of the likelihood ratio. Its order is nearly that of the p-values, at a small
 * part of their cost. */
static double chi_square_of(double f, double numerator_freedom, double denominator_freedom) {
    return (denominator_freedom + numerator_freedom / 2 - 1) *
           log(1 + numerator_freedom * f / denominator_freedom);
}

static double chi_square_of_f(Anova table) {
    return chi_square_of(f_ratio(table), table.between_freedom, table.within_freedom);
}

static double chi_square_of_t(const Moments *moments) {
    double largest = NAN;
    for (size_t stage = first_contrast(moments); stage < moments->stage_count; stage++) {
        double freedom = NAN, t = welch_t(moments, stage, &freedom);
        /* The result is never above the square of t. */
        if (isnan(largest) || t * t > largest)
            largest = fmax(largest, chi_square_of(t * t, 1, freedom));
    }
    return largest;
}

static double highest_sum(const Moments *moments) {
    double highest = 0;
    for (size_t stage = 0; stage < moments->stage_count; stage++)
        highest = MAX(highest, moments->sums[stage]);
    return highest;
}

static double range_of_shares(const Moments *moments) {
    double lowest = 1, highest = 0;
    for (size_t stage = 0; stage < moments->stage_count; stage++)
        if (moments->counts[stage] > 0) {
            double share = moments->sums[stage] / moments->counts[stage];
            lowest = MIN(lowest, share);
            highest = MAX(highest, share);
        }
    return highest - lowest;
}

double statistic_of(const Scorer *scorer, const Moments *moments) {
    if (moments->count == 0)
        return NAN;
    switch (scorer->test) {
    case TEST_T:
        return scorer->as_chi_square ? chi_square_of_t(moments) : largest_contrast(TEST_T, moments);
    case TEST_F:
        return scorer->as_chi_square ? chi_square_of_f(anova(moments)) : f_ratio(anova(moments));
    case TEST_SAM:
        return sam_d(&scorer->sam, moments);
    case TEST_OUTLIER_SUM:
        return highest_sum(moments);
    case TEST_BARCODE:
        return range_of_shares(moments);
    default:
        return largest_contrast(scorer->test, moments);
    }
}

double textbook_p(DifferentialTest test, const Moments *moments, double *statistic) {
    if (test == TEST_F) {
        Anova table = anova(moments);
        *statistic = f_ratio(table);
        return f_tail(*statistic, table.between_freedom, table.within_freedom);
    }
    double lowest = NAN;
    *statistic = NAN;
    for (size_t stage = first_contrast(moments); stage < moments->stage_count; stage++) {
        double freedom = NAN, value = contrast(test, moments, stage, &freedom);
        double p =
            test == TEST_T ? f_tail(value * value, 1, freedom) : 2 * normal_tail(fabs(value));
        if (isnan(lowest) || p < lowest) {
            lowest = p;
            *statistic = value;
        }
    }
    lowest *= (double)(moments->stage_count - first_contrast(moments));
    return lowest > 1 ? 1 : lowest;
}
