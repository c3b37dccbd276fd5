#include "core/rivals/ecf.h"

#include <gsl/gsl_randist.h>
#include <gsl/gsl_sort_double.h>

#include "core/base/memory.h"
#include "core/base/random.h"

/* The null has about TAIL_DRAWS values above its cut, within these limits. */
enum { TAIL_DRAWS = 5000, MAX_DRAWS = 2000000, MIN_DRAWS = 100000, DRAWS_PER_STEP = 10000 };
/* Clear of the streams that shuffles use. */
constexpr uint64_t FIRST_NULL_STREAM = UINT64_C(1) << 48;

static inline double of_order(const Statistic *statistic, const double r[STAGES], const Moments *x,
                              const Moments *y) {
    const double *share = statistic->constants;
    double slope[STAGES], apart = 0, variance = 0, residual = 0;
#pragma GCC unroll 2
    for (int stage = 0; stage < STAGES; stage++) {
        slope[stage] = x->sd[stage] > 0 ? r[stage] * y->sd[stage] / x->sd[stage] : 0;
        /* The gap between the lines at the other stage's mean of x. */
        double gap =
            y->mean[EARLY] - y->mean[LATE] - slope[stage] * (x->mean[EARLY] - x->mean[LATE]);
        double size = MIN(fabs(r[stage]), MAX_CORRELATION);
        apart += share[!stage] * gap * gap;
        variance += share[stage] * x->sd[stage] * x->sd[stage];
        residual += share[stage] * y->sd[stage] * y->sd[stage] * (1 - size * size);
    }
    double turn = slope[EARLY] - slope[LATE];
    double between = share[EARLY] * share[LATE] * (apart + turn * turn * variance);
    return residual > 0 ? between / residual : 0;
}

double ecf_of_order(const Statistic *statistic, const double r[STAGES], const Moments *x,
                    const Moments *y) {
    return of_order(statistic, r, x, y);
}

static void measure(const Statistic *statistic, const Pair *pair, double *values) {
    const Moments *a = &pair->moments[pair->a], *b = &pair->moments[pair->b];
    double first = of_order(statistic, pair->r, a, b);
    double second = of_order(statistic, pair->r, b, a);
    values[0] = MIN(first, second);
}

static void describe(const Statistic *statistic, [[maybe_unused]] const Pair *pair,
                     [[maybe_unused]] size_t direction, Details *details) {
    const EcfStatistic *ecf = (const EcfStatistic *)statistic;
    size_t low = 0, high = ecf->null_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (ecf->null[middle] < details->statistic)
            low = middle + 1;
        else
            high = middle;
    }
    details->p[0] = (double)(1 + ecf->null_count - low) / (double)(1 + ecf->null_count);
}

EcfStatistic ecf_statistic(const size_t sizes[STAGES]) {
    double count = (double)(sizes[EARLY] + sizes[LATE]);
    return (EcfStatistic){
        {.direction_count = 1,
         .measure = measure,
         .describe = describe,
         .screen = SCREEN_REGRESSION,
         .constants = {(double)sizes[EARLY] / count, (double)sizes[LATE] / count}}};
}

static double next_uniform(void *random) {
    return random_uniform(random);
}

static unsigned long next_word(void *random) {
    return random_bits(random) >> 32;
}

/* Lets GSL draw from our streams. */
static const gsl_rng_type stream_type = {
    .max = UINT32_MAX, .get = next_word, .get_double = next_uniform};

typedef struct {
    EcfStatistic *ecf;
    const size_t *sizes;
    uint64_t seed;
} Drawing;

/* Two independent normal genes, drawn as their sums of squares and products (Bartlett), so that the
 * time does not grow with the samples. */
static double draw_value(const Drawing *drawing, const gsl_rng *source) {
    Moments x, y;
    double r[STAGES];
    for (int stage = 0; stage < STAGES; stage++) {
        double count = (double)drawing->sizes[stage], along = gsl_ran_ugaussian(source);
        double y_squares = along * along + gsl_ran_chisq(source, count - 2);
        x.sd[stage] = sqrt(gsl_ran_chisq(source, count - 1) / (count - 1));
        y.sd[stage] = sqrt(y_squares / (count - 1));
        r[stage] = along / sqrt(y_squares);
        x.mean[stage] = gsl_ran_gaussian(source, 1 / sqrt(count));
        y.mean[stage] = gsl_ran_gaussian(source, 1 / sqrt(count));
    }
    return ecf_of_order(&drawing->ecf->base, r, &x, &y);
}

static void draw_values(void *context, size_t step, [[maybe_unused]] int worker) {
    const Drawing *drawing = context;
    Random random = random_stream(drawing->seed, FIRST_NULL_STREAM + step);
    gsl_rng source = {&stream_type, &random};
    for (size_t i = 0; i < DRAWS_PER_STEP; i++)
        drawing->ecf->null[step * DRAWS_PER_STEP + i] = draw_value(drawing, &source);
}

bool ecf_run(const PairData *data, const SearchOptions *options, Task task, Found *found,
             GError **error) {
    EcfStatistic ecf = ecf_statistic(data->sizes);
    size_t steps =
        (size_t)CLAMP(TAIL_DRAWS / options->alpha, MIN_DRAWS, MAX_DRAWS) / DRAWS_PER_STEP;
    ecf.null_count = steps * DRAWS_PER_STEP;
    g_autofree double *null = ecf.null = try_new(double, ecf.null_count, error);
    Drawing drawing = {&ecf, data->sizes, options->seed};
    if (!null || !parallel_for(task_phase(task, "simulating the null", 0, 0.01), steps, draw_values,
                               &drawing, error))
        return false;
    gsl_sort(null, 1, ecf.null_count);
    size_t above = maxima_depth(options->alpha, ecf.null_count, error);
    return above && search_above(data, &ecf.base, null[ecf.null_count - above], options,
                                 task_part(task, 0.01, 1), found, error);
}
