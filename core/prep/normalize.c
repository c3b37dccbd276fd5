/* Puts the samples on a common footing. */
#include "core/prep/prepare_steps.h"
#include "core/prep/samples.h"

/* Below this many rows, a few genes can move a sample's total. */
enum { SMALL_PANEL = 200 };

static void to_quantiles([[maybe_unused]] void *context, [[maybe_unused]] size_t sample,
                         const Ranked *sorted, size_t present, double *column) {
    for (size_t start = 0, end; start < present; start = end) {
        end = tie_end(sorted, present, start);
        /* Values tied at the minimum are undetected genes, which must count as off. */
        double rank = start == 0 ? 1 : (double)(start + 1 + end) / 2;
        for (size_t i = start; i < end; i++)
            column[sorted[i].index] = (rank - 0.5) / (double)present;
    }
}

bool uniformize(Matrix *matrix, Task task, GError **error) {
    return rewrite_sorted_samples(matrix, task, to_quantiles, nullptr, error);
}

typedef struct {
    Matrix *matrix;
    Scale scale;
    const SampleSummary *samples;
} Depths;

static void row_to_log_cpm(void *context, size_t row, [[maybe_unused]] int worker) {
    const Depths *depths = context;
    double *values = matrix_row(depths->matrix, row);
    for (size_t s = 0; s < depths->matrix->sample_count; s++)
        values[s] = log_cpm(without_logarithm(values[s], depths->scale), depths->samples[s].total);
}

static bool to_log_cpm(Depths depths, Task task, Report *report, GError **error) {
    const Matrix *matrix = depths.matrix;
    for (size_t s = 0; s < matrix->sample_count; s++) {
        if (depths.samples[s].minimum < 0)
            return fail_field(error, "normalize",
                              "normalize: \"log_cpm\" is for counts or intensities, but sample "
                              "\"%s\" holds %g. Use \"none\" or \"uniform\".",
                              matrix->samples[s], depths.samples[s].minimum);
        if (!isnormal(depths.samples[s].total))
            return fail_field(error, "exclude_samples",
                              "Sample \"%s\" has a total of %g, so it has no counts per million. "
                              "Leave it out with `exclude_samples`.",
                              matrix->samples[s], depths.samples[s].total);
    }
    report_note(report, "Values were normalised to log2(1 + counts per million)%s.",
                depths.scale == SCALE_LOG2_PLUS_1 ? ", after undoing their logarithm" : "");
    if (matrix->gene_count < SMALL_PANEL)
        report_note(report,
                    "With only %zu genes, one abundant gene moves each sample's total and so every "
                    "other gene. For a panel, normalise to its reference genes beforehand and set "
                    "`normalize` to \"none\".",
                    matrix->gene_count);
    return for_each_row(matrix, task, row_to_log_cpm, &depths, error);
}

typedef struct {
    Matrix *matrix;
    double *medians, common;
} Medians;

static void find_median(void *context, size_t sample, const Ranked *sorted, size_t present,
                        [[maybe_unused]] double *column) {
    ((Medians *)context)->medians[sample] = sorted_quantile(sorted, present, 0.5);
}

static void row_to_common_median(void *context, size_t row, [[maybe_unused]] int worker) {
    const Medians *medians = context;
    double *values = matrix_row(medians->matrix, row);
    for (size_t s = 0; s < medians->matrix->sample_count; s++)
        values[s] *= medians->common / medians->medians[s];
}

static bool to_common_median(Matrix *matrix, Task task, GError **error) {
    size_t count = matrix->sample_count;
    g_autofree double *each = g_new(double, count);
    Medians medians = {matrix, each};
    if (!read_sorted_samples(matrix, task_part(task, 0, 0.9), find_median, &medians, error))
        return false;
    for (size_t s = 0; s < count; s++)
        if (!(each[s] > 0))
            return fail_field(error, "normalize",
                              "normalize: \"median\" multiplies each sample, which takes a median "
                              "above 0, but that of sample \"%s\" is %g. Use \"none\" or "
                              "\"uniform\".",
                              matrix->samples[s], each[s]);
    g_autofree Ranked *sorted = g_new(Ranked, 2 * count);
    medians.common = sorted_quantile(sorted, sort_present(each, count, sorted), 0.5);
    return for_each_row(matrix, task_part(task, 0.9, 1), row_to_common_median, &medians, error);
}

bool normalize(Matrix *matrix, Preparation *options, const SampleSummary *samples, Task task,
               Report *report, GError **error) {
    if (options->normalize == NORMALIZE_AUTO)
        options->normalize = options->scale == SCALE_LINEAR ? NORMALIZE_LOG_CPM : NORMALIZE_NONE;
    switch (options->normalize) {
    case NORMALIZE_LOG_CPM:
        return to_log_cpm((Depths){matrix, options->scale, samples}, task, report, error);
    case NORMALIZE_MEDIAN:
        return to_common_median(matrix, task, error);
    case NORMALIZE_UNIFORM:
        return uniformize(matrix, task, error);
    default:
        report_note(report, "Values were used as uploaded: the normalisation is \"none\".");
        return true;
    }
}
