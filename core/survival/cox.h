/* Cox's proportional hazards model, with Efron's treatment of ties and a ridge penalty. */
#pragma once

#include "core/survival/outcomes.h"

/* The fit takes a handful of cheap steps when the terms are uncorrelated, as principal components
 * are, and their sizes are known. */
typedef struct {
    Outcomes outcomes;
    size_t term_count;
    size_t free_count;       /* the first terms carry no penalty */
    const double *terms;     /* by patient and term */
    const double *variances; /* by term, roughly */
} CoxModel;

/* What a fit may leave of the log likelihood: for a result, and for a choice among fits. */
constexpr double COX_EXACT = 1e-16;
constexpr double COX_ROUGH = 1e-3;

/* Maximises the log partial likelihood of the flagged patients (nullptr for all), less penalty / 2
 * times the sum of squared coefficients. Starts from `coefficients`, and sets every patient's
 * linear predictor in `scores`. */
void cox_fit(const CoxModel *model, const bool *used, double penalty, double tolerance,
             double *coefficients, double *scores);

double cox_log_likelihood(Outcomes outcomes, const bool *used, const double *scores);

/* Of the flagged group against the rest; NAN where it is infinite or 0. */
double hazard_ratio(Outcomes outcomes, const bool *group);
