/* Whether a signature predicts outcome in patients who took no part in fitting it.
 * docs/methods/survival.md defines the analysis. */
#pragma once

#include "core/data/matrix.h"
#include "core/signature/chooser.h"
#include "core/survival/cohort.h"

enum { SURVIVAL_FOLDS = 10, EVENTS_PER_FREE_GENE = 10 };

typedef struct {
    double penalty; /* NAN: none where events are plenty, else chosen by cross-validation */
    size_t permutations;
    uint64_t seed;
} SurvivalOptions;

typedef struct {
    GArray *signature;    /* of size_t: rows */
    double *coefficients; /* one for each, fitted on all patients */
    double penalty;

    double *scores; /* by patient, out of fold */
    bool *high;     /* by patient: above the median score */
    double logrank_z, logrank_p, concordance, hazard_ratio;
    size_t shuffles; /* fewer than asked for, where those already settle the p-value */
} Survival;

/* `matrix` holds normalised values in the cohort's order. */
Survival *survival_analyse(const Matrix *matrix, const Cohort *cohort, GeneChooser chooser,
                           const SurvivalOptions *options, Task task, GError **error);
void survival_free(Survival *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Survival, survival_free)
