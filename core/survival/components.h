/* Principal components of some variables. A ridge fit on them equals one on the standardised
 * variables, has at most as many terms as there are patients, and converges faster. */
#pragma once

#include "core/base/error.h"

typedef struct {
    size_t patient_count, count;
    double *scores;    /* by patient and component; centred */
    double *variances; /* by component, falling */
    double *loadings;  /* by variable and component, for the variables in their own units */
} Components;

/* `variables` points to `variable_count` arrays of `patient_count` values, in which a missing one
 * counts as the mean. Whatever `known` explains of them is taken out first; it may be nullptr. */
Components *components_new(const double *const *variables, size_t variable_count,
                           size_t patient_count, const Components *known, GError **error);
/* Releases one reference; g_rc_box_acquire takes another. */
void components_free(Components *components);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Components, components_free)

/* Replaces each of `width` columns by its residual on `known`. */
void components_remove(const Components *known, double *columns, size_t width);
