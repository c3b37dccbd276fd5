/* How well a choice of genes tells the stages apart in samples that took no part in it. */
#pragma once

#include "core/data/matrix.h"
#include "core/prep/design.h"
#include "core/signature/chooser.h"

typedef struct {
    size_t fold_count;
    size_t size; /* search for this many of the chosen genes; 0 uses them all */
    uint64_t seed;
    const size_t *patients; /* by position, a number below the count of samples; or nullptr */
} ClassifyOptions;

typedef struct {
    size_t *folds, *predicted; /* by position */
    GArray *signature;         /* of size_t: rows, chosen on all samples */
    size_t *times_chosen;      /* by row: in how many folds' signatures */
    double accuracy, apparent_accuracy, majority_rate;
    double balanced_accuracy; /* the mean over the stages of the share classified rightly */
} Classification;

/* Fails where some fold would leave a stage with fewer than two samples to learn from. */
bool classify_check(const Design *design, const ClassifyOptions *options, GError **error);

/* `matrix` holds uniformised values in the design's order. */
Classification *classify(const Matrix *matrix, const Design *design, GeneChooser chooser,
                         const ClassifyOptions *options, Task task, GError **error);
void classification_free(Classification *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Classification, classification_free)
