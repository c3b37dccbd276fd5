/* Cox's log partial likelihood, with Efron's treatment of ties. */
#pragma once

#include "core/survival/outcomes.h"

/* Who is at risk at each event, among some of the patients. Holds scratch space: one thread's. */
typedef struct RiskSets RiskSets;

/* Of the flagged patients; nullptr for all. */
RiskSets *risk_sets_new(Outcomes outcomes, const bool *used);
void risk_sets_free(RiskSets *sets);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RiskSets, risk_sets_free)
size_t risk_sets_events(const RiskSets *sets);

/* By patient. The caller sets the scores, and risks_weigh the rest. */
typedef struct {
    double *scores;
    double *weights; /* exp(score - highest) */
    double highest;  /* no score is more than 1 above it */
} Risks;

void risks_weigh(Risks *risks, size_t count);

/* Unless it is nullptr, `slopes` gets the derivative by each score. */
double efron_likelihood(RiskSets *sets, const Risks *risks, double *slopes);
