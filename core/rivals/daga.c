#include "core/rivals/daga.h"

#include "core/pairs/partners.h"
#include "core/pairs/quotient.h"
#include "core/stats/tails.h"

enum { BISECTIONS = 60 };

static Quotient quotient_of(const DagaNull *null) {
    return (Quotient){.mean = null->mean[EARLY],
                      .sd = MAX(null->sd[EARLY], LEAST_SD),
                      .intercept = null->mean[LATE],
                      .scatter = MAX(null->sd[LATE], LEAST_SD),
                      .floor = LEAST_FLOOR};
}

/* Bisects the ratio's angle, whose range is finite. */
static double quantile(const DagaNull *null, double probability) {
    Quotient quotient = quotient_of(null);
    double low = -G_PI_2, high = G_PI_2;
    for (int step = 0; step < BISECTIONS; step++) {
        double middle = (low + high) / 2;
        *(quotient_below(&quotient, tan(middle)) < probability ? &low : &high) = middle;
    }
    return tan(low);
}

static double ratio_of(const Pair *pair) {
    double early = pair->z[EARLY];
    return pair->z[LATE] / copysign(MAX(fabs(early), LEAST_FLOOR), early);
}

static void measure(const Statistic *statistic, const Pair *pair, double *values) {
    const DagaStatistic *daga = (const DagaStatistic *)statistic;
    double distance = ratio_of(pair) - daga->origin;
    double upward = distance / (daga->high - daga->origin);
    double downward = distance / (daga->low - daga->origin);
    values[0] = MAX(upward, downward);
}

static void describe(const Statistic *statistic, const Pair *pair,
                     [[maybe_unused]] size_t direction, Details *details) {
    Quotient quotient = quotient_of(&((const DagaStatistic *)statistic)->null);
    double ratio = details->statistic = ratio_of(pair);
    double tail = ratio >= 0 ? quotient_above(&quotient, ratio) : quotient_below(&quotient, ratio);
    details->p[0] = as_p_value(2 * MIN(tail, 1 - tail));
}

/* The screen knows only the ratio's size, so it is of no use when a ratio of 0 passes. */
static double cut(const Statistic *statistic, size_t direction, double bar) {
    const DagaStatistic *daga = (const DagaStatistic *)statistic;
    if (direction > 0)
        return INFINITY;
    return daga->origin == 0 ? bar * MIN(-daga->low, daga->high) : 0;
}

DagaStatistic daga_statistic(DagaNull null, double alpha) {
    double low = quantile(&null, alpha / 2), high = quantile(&null, 1 - alpha / 2);
    Statistic base = {.direction_count = 1,
                      .measure = measure,
                      .describe = describe,
                      .screen = SCREEN_RATIO,
                      .constants = {LEAST_FLOOR, 1},
                      .cut = cut};
    return (DagaStatistic){base, null, low, high, low < 0 && high > 0 ? 0 : quantile(&null, 0.5)};
}

static bool fit_null(const PairData *data, Task task, DagaNull *null, GError **error) {
    g_autofree PartnerSums *sums = sum_partners_of_all(data, task, error);
    if (!sums)
        return false;
    double pairs = (double)pair_count(data->gene_count);
    for (int stage = 0; stage < STAGES; stage++) {
        /* Each pair is in two genes' sums. */
        double sum = 0, squares = 0;
        for (size_t gene = 0; gene < data->gene_count; gene++) {
            sum += sums[gene].z[stage] / 2;
            squares += sums[gene].squares[stage] / 2;
        }
        null->mean[stage] = sum / pairs;
        null->sd[stage] = sqrt(fmax(squares - sum * sum / pairs, 0) / (pairs - 1));
    }
    return true;
}

bool daga_run(const PairData *data, const SearchOptions *options, Task task, Found *found,
              DagaStatistic *daga, GError **error) {
    DagaNull null;
    if (!fit_null(data, task_phase(task, "fitting the null", 0, 0.03), &null, error))
        return false;
    *daga = daga_statistic(null, options->alpha);
    return search_above(data, &daga->base, 1, options, task_part(task, 0.03, 1), found, error);
}
