#include "core/sig/sig.h"

#include "core/pairs/partners.h"

static void measure_ratios(const Statistic *statistic, const Pair *pair, double *values) {
    double early = fabs(pair->z[EARLY]), late = fabs(pair->z[LATE]);
    values[GAIN] = late / MAX(early, sig_floor(statistic, GAIN));
    values[LOSS] = early / MAX(late, sig_floor(statistic, LOSS));
}

static void describe_pair(const Statistic *statistic, const Pair *pair, size_t direction,
                          Details *details) {
    const Null *nulls = ((const SigStatistic *)statistic)->nulls;
    double floor = sig_floor(statistic, direction);
    details->p[0] = null_tail(&nulls[pair->a], direction, floor, details->statistic);
    details->p[1] = null_tail(&nulls[pair->b], direction, floor, details->statistic);
    if (details->r[EARLY] * details->r[LATE] < 0)
        details->statistic = -details->statistic;
}

SigStatistic sig_statistic(const size_t sizes[STAGES], double floor, const Null *nulls) {
    SigStatistic sig = {{.direction_count = 2,
                         .measure = measure_ratios,
                         .describe = describe_pair,
                         .screen = SCREEN_RATIO},
                        nulls};
    for (int stage = 0; stage < STAGES; stage++)
        sig.base.constants[stage] = fmax(floor * standard_error(sizes[stage]), LEAST_FLOOR);
    return sig;
}

static Null *fit_nulls(const PairData *data, double step_variance, Task task, GError **error) {
    g_autofree PartnerSums *sums = sum_partners_of_all(data, task, error);
    if (!sums)
        return nullptr;
    Null *nulls = g_new(Null, data->gene_count);
    double partners = (double)data->gene_count - 1;
    for (size_t gene = 0; gene < data->gene_count; gene++) {
        double mean = sums[gene].z[EARLY] / partners;
        double variance = (sums[gene].squares[EARLY] - partners * mean * mean) / (partners - 1);
        nulls[gene] = (Null){mean, sqrt(MAX(variance, 0)),
                             isnan(step_variance) ? sums[gene].steps / partners : step_variance};
    }
    return nulls;
}

typedef struct {
    const SigStatistic *sig;
    double alpha;
    Bars *bars;
} Nominal;

static void set_nominal_bars(void *context, size_t gene, [[maybe_unused]] int worker) {
    const Nominal *nominal = context;
    for (Direction direction = GAIN; direction <= LOSS; direction++)
        nominal->bars[gene].of[direction] =
            null_bar(&nominal->sig->nulls[gene], direction,
                     sig_floor(&nominal->sig->base, direction), nominal->alpha);
}

bool sig_run(const PairData *data, const SigOptions *options, const SearchOptions *search,
             Task task, Found *found, Null **nulls, GError **error) {
    bool is_nominal = options->selection == SELECTION_NOMINAL;
    double start = is_nominal ? 0.2 : 20 / (double)(20 + search->permutations + search->controls);
    Task fitting = task_phase(task, "fitting the nulls", 0, start);
    *nulls =
        fit_nulls(data, options->step_variance, task_part(fitting, 0, is_nominal ? 0.2 : 1), error);
    if (!*nulls)
        return false;
    SigStatistic sig = sig_statistic(data->sizes, options->floor, *nulls);
    g_autofree Bars *bars = is_nominal ? g_new(Bars, data->gene_count) : nullptr;
    Nominal nominal = {&sig, search->alpha, bars};
    if (is_nominal && !parallel_for(task_part(fitting, 0.2, 1), data->gene_count, set_nominal_bars,
                                    &nominal, error))
        return false;
    Search plan = {&sig.base, bars};
    sig_skip(options->directions, plan.skipped);
    return search_pairs(data, &plan, search, task_part(task, start, 1), found, error);
}
