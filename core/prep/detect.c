/* Leaves out the genes that too few samples show at all. */
#include "core/base/memory.h"
#include "core/base/text.h"
#include "core/prep/prepare_steps.h"

typedef struct {
    const Matrix *matrix;
    const double *limits; /* by sample: the least value that is detected */
    size_t needed;
    bool *keep;
} Detection;

static double detection_limit(const SampleSummary *sample, const Preparation *options) {
    double limit = sample->at_minimum > 1 ? nextafter(sample->minimum, INFINITY) : -INFINITY;
    if (options->scale == SCALE_OTHER)
        return limit;
    double least = options->min_cpm * sample->total / 1e6;
    return fmax(limit, options->scale == SCALE_LINEAR ? least : log2(1 + least));
}

static void detect_row(void *context, size_t row, [[maybe_unused]] int worker) {
    const Detection *detection = context;
    const double *values = matrix_row(detection->matrix, row);
    size_t detected = 0;
    prefetch(matrix_row_ahead(detection->matrix, row), detection->needed * sizeof(double));
    for (size_t s = 0; s < detection->matrix->sample_count && detected < detection->needed; s++)
        detected += values[s] >= detection->limits[s];
    detection->keep[row] = detected >= detection->needed;
}

static void note_empty_samples(const Matrix *matrix, const SampleSummary *samples, Report *report) {
    g_autoptr(GPtrArray) empty = g_ptr_array_new();
    for (size_t s = 0; s < matrix->sample_count; s++)
        if (samples[s].at_minimum == samples[s].present && samples[s].present != 1)
            g_ptr_array_add(empty, (void *)matrix->samples[s]);
    g_autofree char *names = text_list_of(empty, 10);
    if (empty->len)
        report_note(report,
                    "No gene is detected in sample%s %s. If that is a failed measurement, leave it "
                    "out with `exclude_samples`.",
                    plural(empty->len), names);
}

bool drop_undetected(Matrix *matrix, const Design *design, const Preparation *options,
                     const SampleSummary *samples, Task task, Report *report, GError **error) {
    note_empty_samples(matrix, samples, report);
    if (options->min_cpm == 0)
        return true;
    size_t smallest = design->sample_count, uploaded = matrix->gene_count;
    for (size_t k = 0; k < design->stage_count; k++)
        smallest = MIN(smallest, design->stage_sizes[k]);
    g_autofree double *limits = g_new(double, matrix->sample_count);
    g_autofree bool *keep = g_new(bool, uploaded);
    for (size_t s = 0; s < matrix->sample_count; s++)
        limits[s] = detection_limit(&samples[s], options);
    Detection detection = {matrix, limits, (smallest + 1) / 2, keep};
    if (!for_each_row(matrix, task, detect_row, &detection, error))
        return false;

    g_autofree char *reason = g_strdup_printf("detected in fewer than %zu sample%s",
                                              detection.needed, plural(detection.needed));
    for (size_t g = 0; g < uploaded; g++)
        if (!keep[g])
            report_exclude(report, "gene", matrix->genes[g].name, reason);
    matrix_keep_rows(matrix, keep);
    if (matrix->gene_count == 0)
        return fail_field(error, "min_cpm",
                          "Every gene is %s: its values are missing, tied at their sample's "
                          "minimum, or below `min_cpm`. Lower `min_cpm`; 0 keeps every gene.",
                          reason);
    if (matrix->gene_count < uploaded)
        report_note(report, "Left out %zu of %zu genes as undetected: %s.",
                    uploaded - matrix->gene_count, uploaded, reason);
    return true;
}
