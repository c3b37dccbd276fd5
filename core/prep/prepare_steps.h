/* The steps of preparation, for the files that implement them. `samples` describes the matrix as it
 * was uploaded, before any gene was left out. */
#pragma once

#include "core/prep/scale.h"

bool drop_undetected(Matrix *matrix, const Design *design, const Preparation *options,
                     const SampleSummary *samples, Task task, Report *report, GError **error);

bool normalize(Matrix *matrix, Preparation *options, const SampleSummary *samples, Task task,
               Report *report, GError **error);

/* Which rows have enough different values for a correlation; the others go into the report. The
 * caller frees the flags. */
bool *find_usable_rows(const Matrix *matrix, const Design *design, double max_missing, Task task,
                       Report *report, GError **error);

void collapse_rows(Matrix *matrix, Collapse collapse, Report *report);

/* Fills each missing value with the mean of the ten nearest rows that have that sample. */
bool impute_nearest(Matrix *matrix, Task task, Report *report, GError **error);

void keep_most_variable(Matrix *matrix, const Design *design, size_t count, Report *report);
