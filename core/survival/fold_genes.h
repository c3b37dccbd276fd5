/* The genes that each fold of a survival analysis is fitted on. */
#pragma once

#include "core/survival/components.h"
#include "core/survival/survival.h"

/* Stands for the fold that holds nobody out. */
enum { ALL_PATIENTS = SURVIVAL_FOLDS };

/* Fills `genes` with the components of those chosen without each fold, which the caller frees even
 * on failure. Returns the rows chosen on all patients. */
GArray *choose_fold_genes(const Matrix *matrix, const size_t *folds, GeneChooser chooser,
                          const Components *covariates, Components *genes[ALL_PATIENTS + 1],
                          Task task, GError **error);
