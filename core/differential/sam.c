#include "core/differential/sam.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "core/differential/statistics.h"
#include "core/stats/spread.h"

enum { FEWEST_GENES_TO_FIT = 500, SPREAD_BINS = 100, S0_STEPS = 20, DELTAS = 50 };

/* How unevenly the statistic varies across genes of low and high spread, given this s0. */
static double unevenness(const Ranked *spreads, size_t count, const double *numerators, double s0) {
    g_autofree double *statistics = g_new(double, count);
    g_autofree Ranked *scratch = g_new(Ranked, 2 * count);
    double deviations[SPREAD_BINS];
    size_t bins = 0;
    for (size_t percent = 1, next = 0; percent <= SPREAD_BINS; percent++) {
        double limit = sorted_quantile(spreads, count, (double)percent * 0.01);
        size_t size = 0;
        for (; next < count && spreads[next].value <= limit; next++)
            if (spreads[next].value > 0)
                statistics[size++] = numerators[spreads[next].index] / (spreads[next].value + s0);
        if (size > 0)
            deviations[bins++] = robust_spread(statistics, size, scratch).mad;
    }
    return bins < 2 ? NAN : gsl_stats_sd(deviations, 1, bins) / gsl_stats_mean(deviations, 1, bins);
}

static double choose_s0(const Ranked *spreads, size_t count, const double *numerators) {
    if (count < FEWEST_GENES_TO_FIT)
        return sorted_quantile(spreads, count, 0.05);
    double best = 0, least = INFINITY;
    for (int step = 0; step <= S0_STEPS; step++) {
        double share = (double)step / S0_STEPS;
        double value = unevenness(spreads, count, numerators,
                                  step ? sorted_quantile(spreads, count, share) : 0);
        if (value < least) {
            least = value;
            best = share;
        }
    }
    size_t constant = spreads[0].value == 0 ? tie_end(spreads, count, 0) : 0;
    return sorted_quantile(spreads + constant, count - constant, best);
}

void sam_fit_scale(Scorer *scorer) {
    const Design *design = scorer->design;
    double product = 1, reciprocals = 0;
    for (size_t stage = 0; stage < design->stage_count; stage++) {
        product *= (double)design->stage_sizes[stage];
        reciprocals += 1 / (double)design->stage_sizes[stage];
    }
    scorer->sam = (SamScale){sqrt((double)design->sample_count / product), sqrt(reciprocals), 0};

    size_t cells = scorer->tile_count * TILE;
    g_autofree double *numerators = g_new(double, cells), *spreads = g_new(double, cells);
    g_autofree Ranked *sorted = g_new(Ranked, 2 * cells);
    Moments moments[TILE];
    for (size_t gene = 0; gene < scorer->gene_count; gene++) {
        if (gene % TILE == 0)
            scorer_moments(scorer, gene / TILE, scorer->unshuffled, moments);
        sam_parts(&scorer->sam, &moments[gene % TILE], &numerators[gene], &spreads[gene]);
    }
    size_t count = sort_present(spreads, scorer->gene_count, sorted);
    scorer->sam.s0 = choose_s0(sorted, count, numerators);
}

static double median_count_above(float cut, const float *shuffled, size_t count,
                                 size_t shuffle_count) {
    g_autofree double *counts = g_new(double, shuffle_count);
    for (size_t shuffle = 0; shuffle < shuffle_count; shuffle++) {
        size_t low = 0, high = count;
        while (low < high) {
            size_t middle = (low + high) / 2;
            if (shuffled[shuffle * count + middle] > cut)
                high = middle;
            else
                low = middle + 1;
        }
        counts[shuffle] = (double)(count - low);
    }
    return gsl_stats_median(counts, 1, shuffle_count);
}

void sam_median_q(const Ranked *observed, size_t count, const float *shuffled, size_t shuffle_count,
                  double null_share, double *q) {
    g_autofree double *expected = g_new0(double, count);
    for (size_t shuffle = 0; shuffle < shuffle_count; shuffle++)
        for (size_t i = 0; i < count; i++)
            expected[i] += shuffled[shuffle * count + i];
    double widest = 0;
    for (size_t i = 0; i < count; i++) {
        expected[i] /= (double)shuffle_count;
        widest = fmax(widest, fabs(observed[i].value - expected[i]));
    }

    /* Each delta calls the genes from the first that exceeds its expectation by more. */
    double cuts[DELTAS], rates[DELTAS];
    size_t cut_count = 0;
    for (size_t first = 0; cut_count < DELTAS; cut_count++) {
        double root = cut_count == DELTAS - 1 ? sqrt(widest)
                                              : (double)cut_count * sqrt(widest) / (DELTAS - 1);
        while (first < count &&
               !(observed[first].value - expected[first] > root * root && expected[first] > 0))
            first++;
        if (first == count)
            break;
        cuts[cut_count] = observed[first].value;
        rates[cut_count] =
            null_share / (double)(count - first) *
            median_count_above((float)cuts[cut_count], shuffled, count, shuffle_count);
    }

    double least = 1;
    for (size_t i = 0, nearest = 0; i < count; i++) {
        double value = observed[i].value;
        while (nearest + 1 < cut_count &&
               fabs(cuts[nearest + 1] - value) <= fabs(cuts[nearest] - value))
            nearest++;
        if (cut_count > 0)
            least = fmin(least, rates[nearest]);
        q[observed[i].index] = least;
    }
}
