#include "core/rivals/fisher.h"

#include "core/stats/tails.h"

/* The statistic's constants are the stages' variances of z. */
static double error_of_difference(const Statistic *statistic) {
    return sqrt(statistic->constants[EARLY] + statistic->constants[LATE]);
}

static void measure(const Statistic *statistic, const Pair *pair, double *values) {
    values[0] = fabs(pair->z[LATE] - pair->z[EARLY]) / error_of_difference(statistic);
}

static void describe([[maybe_unused]] const Statistic *statistic, [[maybe_unused]] const Pair *pair,
                     [[maybe_unused]] size_t direction, Details *details) {
    details->p[0] = 2 * normal_tail(details->statistic);
}

static double cut(const Statistic *statistic, [[maybe_unused]] size_t direction, double bar) {
    return tanh(bar * error_of_difference(statistic));
}

Statistic fisher_statistic(const size_t sizes[STAGES]) {
    return (Statistic){.direction_count = 1,
                       .measure = measure,
                       .describe = describe,
                       .screen = SCREEN_DIFFERENCE,
                       .constants = {1 / ((double)sizes[EARLY] - 3), 1 / ((double)sizes[LATE] - 3)},
                       .cut = cut};
}

bool fisher_run(const PairData *data, const SearchOptions *options, Task task, Found *found,
                GError **error) {
    Statistic statistic = fisher_statistic(data->sizes);
    return search_pairs(data, &(Search){&statistic}, options, task, found, error);
}
