/* From a job's samples as uploaded to the values that a method tests.
 *
 * Each function changes `matrix` in place. It holds the job's own samples, in the design's order.
 * What was chosen and what was left out goes into the report; leaving out every gene is an error.
 */
#pragma once

#include "core/base/task.h"
#include "core/data/matrix.h"
#include "core/prep/design.h"

typedef enum { SCALE_AUTO, SCALE_LINEAR, SCALE_LOG2_PLUS_1, SCALE_OTHER } Scale;
typedef enum {
    NORMALIZE_AUTO,
    NORMALIZE_NONE,
    NORMALIZE_LOG_CPM,
    NORMALIZE_MEDIAN,
    NORMALIZE_UNIFORM,
} Normalization;
typedef enum { COLLAPSE_ID, COLLAPSE_SYMBOL, COLLAPSE_NONE } Collapse;

/* A method reads only the options of the steps that it takes. Each AUTO is replaced by what was
 * chosen. */
typedef struct {
    Scale scale;
    double min_cpm;
    Normalization normalize;
    double max_missing;
    Collapse collapse;
    size_t top_variable; /* 0 keeps all */
} Preparation;

/* Settles the scale, and leaves out the undetected genes. */
bool prepare_detected(Matrix *matrix, const Design *design, Preparation *options, Task task,
                      Report *report, GError **error);
/* prepare_detected, then normalisation. */
bool prepare_normalized(Matrix *matrix, const Design *design, Preparation *options, Task task,
                        Report *report, GError **error);
/* prepare_normalized, then the pair methods' steps: unusable rows, collapsing, imputation and the
 * most variable genes. No value is missing afterwards. Covariates are left to the pair engine. */
bool prepare_for_pairs(Matrix *matrix, const Design *design, Preparation *options, Task task,
                       Report *report, GError **error);

/* Replaces each value by its quantile within its sample. */
bool uniformize(Matrix *matrix, Task task, GError **error);
