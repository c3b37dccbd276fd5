/* The steps of preparation in their order. */
#include "core/prep/prepare.h"

#include "core/prep/prepare_steps.h"

static void note_scale(Scale scale, Report *report) {
    static const char *const meanings[] = {
        [SCALE_LINEAR] = "counts, TPM or intensities",
        [SCALE_LOG2_PLUS_1] = "log2(x + 1) of counts or TPM",
        [SCALE_OTHER] = "such as logarithms, ratios or shares",
    };
    report_note(report, "The scale was taken to be \"%s\": %s.", scale_name(scale),
                meanings[scale]);
}

/* prepare_detected, which also gives the summaries of the samples as uploaded. */
static SampleSummary *detect(Matrix *matrix, const Design *design, Preparation *options, Task task,
                             Report *report, GError **error) {
    bool guessed = options->scale == SCALE_AUTO;
    g_autofree SampleSummary *samples =
        settle_scale(matrix, &options->scale, task_part(task, 0, 0.6), error);
    if (!samples)
        return nullptr;
    if (guessed)
        note_scale(options->scale, report);
    if (!drop_undetected(matrix, design, options, samples, task_part(task, 0.6, 1), report, error))
        return nullptr;
    return g_steal_pointer(&samples);
}

bool prepare_detected(Matrix *matrix, const Design *design, Preparation *options, Task task,
                      Report *report, GError **error) {
    g_autofree SampleSummary *samples = detect(matrix, design, options, task, report, error);
    return samples != nullptr;
}

bool prepare_normalized(Matrix *matrix, const Design *design, Preparation *options, Task task,
                        Report *report, GError **error) {
    g_autofree SampleSummary *samples =
        detect(matrix, design, options, task_part(task, 0, 0.4), report, error);
    return samples && normalize(matrix, options, samples, task_part(task, 0.4, 1), report, error);
}

bool prepare_for_pairs(Matrix *matrix, const Design *design, Preparation *options, Task task,
                       Report *report, GError **error) {
    g_autofree SampleSummary *samples =
        detect(matrix, design, options, task_part(task, 0, 0.05), report, error);
    if (!samples)
        return false;
    /* Judged first, because normalisation makes equal values differ. */
    g_autofree bool *usable = find_usable_rows(matrix, design, options->max_missing,
                                               task_part(task, 0.05, 0.1), report, error);
    if (!usable || !normalize(matrix, options, samples, task_part(task, 0.1, 0.15), report, error))
        return false;
    matrix_keep_rows(matrix, usable);
    collapse_rows(matrix, options->collapse, report);
    if (!impute_nearest(matrix, task_part(task, 0.15, 1), report, error))
        return false;
    keep_most_variable(matrix, design, options->top_variable, report);
    return true;
}
