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

/* The variables are the given rows of `values`, or the first ones for nullptr. A missing value
 * counts as the mean. Whatever `known` explains of them is taken out first; it may be nullptr. */
Components *components_new(const double *values, size_t patient_count, const size_t *rows,
                           size_t variable_count, const Components *known, GError **error);
/* Releases one reference; g_rc_box_acquire takes another. */
void components_free(Components *components);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Components, components_free)

/* Replaces each of `width` columns by its residual on `known`. */
void components_remove(const Components *known, double *columns, size_t width);
