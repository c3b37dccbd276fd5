/* Cox's proportional hazards model, with Efron's treatment of ties and a ridge penalty. */
#pragma once

#include "core/survival/efron.h"
#include "core/survival/products.h"

/* The fit takes a handful of cheap steps when the terms are uncorrelated, as principal components
 * are, and their sizes are known. */
typedef struct {
    Outcomes outcomes;
    size_t term_count;
    size_t free_count;        /* the first terms carry no penalty */
    const double *terms;      /* by patient and term */
    const double *variances;  /* by term, roughly */
    const RoughMatrix *rough; /* the terms again, for quicker fits to COX_ROUGH; or nullptr */
} CoxModel;

/* What a fit may leave of the log likelihood: for a result, and for a choice among fits. */
constexpr double COX_EXACT = 1e-16;
constexpr double COX_ROUGH = 1e-3;

/* A model fitted to some of its patients. */
typedef struct {
    double *coefficients;
    Risks risks;       /* of every patient */
    double likelihood; /* of its own patients, without the penalty */
    struct Climb *climb;
} CoxFit;

/* To the flagged patients (nullptr for all), with coefficients of 0 so far. Borrows the model. */
CoxFit *cox_fit_new(const CoxModel *model, const bool *used);
void cox_fit_free(CoxFit *fit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CoxFit, cox_fit_free)

/* Moves each of up to MOST_VECTORS fits of one model from where it stands to the maximum of its log
 * partial likelihood less penalty / 2 times the sum of squared coefficients. */
void cox_maximize(CoxFit *const fits[], size_t count, double penalty, double tolerance);

/* Of the flagged group against the rest; NAN where it is infinite or 0, or either has nobody. */
double hazard_ratio(Outcomes outcomes, const bool *group);
