/* A look at the samples before any job: a failed one, a swapped label or a batch shows here. */
#pragma once

#include "core/prep/prepare.h"

enum { OVERVIEW_GENES = 1000, OVERVIEW_COMPONENTS = 5 };

typedef struct {
    double quartiles[5]; /* from minimum to maximum, as uploaded; NAN with no values */
    double missing_share;
    double components[OVERVIEW_COMPONENTS];
} SampleOverview;

typedef struct {
    Scale scale;
    size_t genes_used;      /* the most variable; on the linear scale, by their log CPM */
    size_t component_count; /* fewer than OVERVIEW_COMPONENTS where the data span no more */
    double variance_explained[OVERVIEW_COMPONENTS];
    SampleOverview samples[];
} Overview;

/* Overwrites the matrix's values. The caller frees the result with g_free. */
Overview *overview_of(Matrix *matrix, Task task, GError **error);
