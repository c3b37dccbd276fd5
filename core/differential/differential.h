/* The usual tests of differential expression between stages. docs/methods/differential.md defines
 * them. */
#pragma once

#include "core/base/task.h"
#include "core/data/matrix.h"
#include "core/prep/design.h"

typedef enum {
    TEST_T,
    TEST_WILCOXON,
    TEST_F,
    TEST_SAM,
    TEST_COPA,
    TEST_OUTLIER_SUM,
    TEST_BARCODE,
} DifferentialTest;

typedef struct {
    DifferentialTest test;
    size_t permutations; /* with 0, t, wilcoxon and f give unchecked q-values */
    uint64_t seed;
} DifferentialOptions;

typedef struct {
    size_t row;
    double statistic; /* NAN where the test cannot judge the gene; p and q are then 1 */
    double change, p, q;
    double samr_q; /* NAN unless the test is SAM */
} TestedGene;

typedef struct {
    size_t gene_count;
    TestedGene *genes; /* best first */
    double s0;         /* NAN unless the test is SAM */
} Differential;

/* How many shuffles the test makes. */
size_t differential_shuffles(const DifferentialOptions *options, const Design *design);

/* `matrix` holds normalised values in the design's order. */
Differential *differential_test(const Matrix *matrix, const Design *design,
                                const DifferentialOptions *options, Task task, Report *report,
                                GError **error);
void differential_free(Differential *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Differential, differential_free)

/* Only the order of the test's genes: fills `order` with the rows, best first. */
bool differential_rank(const Matrix *matrix, const Design *design, DifferentialTest test, Task task,
                       size_t *order, GError **error);
