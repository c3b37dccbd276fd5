#include "core/prep/scale.h"

#include "core/base/memory.h"

/* One thread sums a sample from its first row to its last, so totals do not depend on threads. */
enum { STRIPE = 24 };
static const double LARGEST_GUESSED_LOGARITHM = 30, LARGEST_LOGARITHM = 64, LINEAR_FROM = 100;

typedef struct {
    const Matrix *matrix;
    SampleSummary *samples;
} Survey;

/* An array for each figure, and no branch, so that the compiler uses vectors. */
static void survey_stripe(void *context, size_t stripe, [[maybe_unused]] int worker) {
    const Survey *survey = context;
    const Matrix *matrix = survey->matrix;
    size_t first = stripe * STRIPE, width = MIN(STRIPE, matrix->sample_count - first);
    double minimum[STRIPE], maximum[STRIPE];
    double at_minimum[STRIPE] = {}, present[STRIPE] = {}, total[STRIPE] = {};
    bool whole = true;
    for (size_t i = 0; i < STRIPE; i++) {
        minimum[i] = INFINITY;
        maximum[i] = -INFINITY;
    }
    for (size_t g = 0; g < matrix->gene_count; g++) {
        const double *values = matrix_row(matrix, g) + first;
        prefetch(matrix_row_ahead(matrix, g) + first, sizeof(double[STRIPE]) + CACHE_LINE);
        for (size_t i = 0; i < width; i++) {
            double value = values[i], least = minimum[i], most = maximum[i];
            double tied = at_minimum[i] * (isless(value, least) ? 0 : 1);
            minimum[i] = least = value < least ? value : least;
            at_minimum[i] = tied + (value == least ? 1 : 0);
            maximum[i] = value > most ? value : most;
            present[i] += isnan(value) ? 0 : 1;
            total[i] += isnan(value) ? 0 : value;
        }
        for (size_t i = 0; whole && i < width; i++)
            whole = isnan(values[i]) || values[i] == floor(values[i]);
    }
    for (size_t i = 0; i < width; i++)
        survey->samples[first + i] = (SampleSummary){
            minimum[i], maximum[i], (size_t)present[i], (size_t)at_minimum[i], whole, total[i]};
}

static void total_unlogged_stripe(void *context, size_t stripe, [[maybe_unused]] int worker) {
    const Survey *survey = context;
    size_t first = stripe * STRIPE, width = MIN(STRIPE, survey->matrix->sample_count - first);
    double totals[STRIPE] = {};
    for (size_t g = 0; g < survey->matrix->gene_count; g++)
        for (size_t i = 0; i < width; i++) {
            double value = matrix_row(survey->matrix, g)[first + i];
            totals[i] += value > 0 ? without_logarithm(value, SCALE_LOG2_PLUS_1) : 0;
        }
    for (size_t i = 0; i < width; i++)
        survey->samples[first + i].total = totals[i];
}

static SampleSummary pool(const SampleSummary *samples, size_t count) {
    SampleSummary all = {.minimum = INFINITY, .maximum = -INFINITY, .whole = true};
    for (size_t s = 0; s < count; s++) {
        all.minimum = fmin(all.minimum, samples[s].minimum);
        all.maximum = fmax(all.maximum, samples[s].maximum);
        all.whole &= samples[s].whole;
        all.present += samples[s].present;
    }
    for (size_t s = 0; s < count; s++)
        all.at_minimum += samples[s].minimum == all.minimum ? samples[s].at_minimum : 0;
    return all;
}

static Scale guess_scale(SampleSummary all) {
    /* Values up to 1 are shares, as of methylation: a low one is a finding, not a lack of reads. */
    if (all.minimum < 0 || all.maximum <= 1)
        return SCALE_OTHER;
    if (all.whole || all.maximum > LINEAR_FROM)
        return SCALE_LINEAR;
    bool many_zeros = all.minimum == 0 && 10 * all.at_minimum >= all.present;
    return many_zeros && all.maximum <= LARGEST_GUESSED_LOGARITHM ? SCALE_LOG2_PLUS_1 : SCALE_OTHER;
}

static bool check_scale(Scale scale, SampleSummary all, GError **error) {
    bool negative = scale != SCALE_OTHER && all.minimum < 0;
    if (negative || (scale == SCALE_LOG2_PLUS_1 && all.maximum > LARGEST_LOGARITHM))
        return fail_field(error, "scale",
                          "scale: the matrix holds %g, which no value on the scale \"%s\" can be. "
                          "Use \"auto\" or \"%s\".",
                          negative ? all.minimum : all.maximum, scale_name(scale),
                          scale_name(negative ? SCALE_OTHER : SCALE_LINEAR));
    return true;
}

SampleSummary *settle_scale(const Matrix *matrix, Scale *scale, Task task, GError **error) {
    g_autofree SampleSummary *samples = g_new0(SampleSummary, matrix->sample_count);
    Survey survey = {matrix, samples};
    size_t stripes = (matrix->sample_count + STRIPE - 1) / STRIPE;
    if (!parallel_for(task_part(task, 0, 0.5), stripes, survey_stripe, &survey, error))
        return nullptr;
    SampleSummary all = pool(samples, matrix->sample_count);
    if (*scale == SCALE_AUTO)
        *scale = guess_scale(all);
    if (!check_scale(*scale, all, error) ||
        (*scale == SCALE_LOG2_PLUS_1 &&
         !parallel_for(task_part(task, 0.5, 1), stripes, total_unlogged_stripe, &survey, error)))
        return nullptr;
    return g_steal_pointer(&samples);
}

const char *scale_name(Scale scale) {
    static const char *const names[] = {"auto", "linear", "log2_plus_1", "other"};
    return names[scale];
}
