/* The patients of a survival job, and its signature: listed genes, or those of an earlier job. */
#pragma once

#include "core/survival/cohort.h"
#include "server/methods/rechoose.h"

enum { MOST_SURVIVAL_GENES = 5000 };

typedef struct {
    Cohort *cohort;
    Matrix *matrix;
    Findings *findings; /* these two are nullptr for listed genes */
    Rechooser *rechooser;
    GArray *rows; /* of size_t: the signature */
} SurvivalInput;

Cohort *survival_cohort(Run *run, GError **error);
/* Fills in an input that has only its cohort. */
bool survival_input_read(Run *run, SurvivalInput *input, GError **error);
void survival_input_clear(SurvivalInput *input);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SurvivalInput, survival_input_clear)

GeneChooser survival_chooser(const SurvivalInput *input);
