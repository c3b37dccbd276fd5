/* The patients of a survival analysis, read from the sample sheet. */
#pragma once

#include "core/prep/design.h"
#include "core/survival/outcomes.h"

/* Whatever is nullptr was not asked for. */
typedef struct {
    const char *time_column, *event_column, *patient_column;
    const char *const *event_values; /* the cells that mean an event, in place of the usual ones */
    const GArray *where;             /* of Condition */
    const char *const *exclude_samples;
    const char *const *covariates;
} CohortRequest;

typedef struct {
    Design *design; /* one stage, whose positions stand by time and then by name */
    Outcomes outcomes;
    size_t event_count;
} Cohort;

Cohort *cohort_new(const Sheet *sheet, const CohortRequest *request, Report *report,
                   GError **error);
void cohort_free(Cohort *cohort);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cohort, cohort_free)
