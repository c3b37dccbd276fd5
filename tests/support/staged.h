/* Studies in memory, sorted into stages as a job would have them. */
#pragma once

#include "core/io/study.h"
#include "core/prep/design.h"

typedef struct {
    Design *design;
    Matrix *matrix; /* the design's samples, in its order */
} Staged;

void staged_clear(Staged *staged);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Staged, staged_clear)

/* An array of StageRule from a text such as "normal,I+II,III+IV". */
GArray *stage_rules(const char *stages);
/* By the sheet's column `stage`. `blocks` may be nullptr. */
Staged stage_study(const Study *study, const char *stages, const char *blocks);
/* The study in a folder of ../shared/data. Skips the test as shared_data does. */
Staged shared_staged(const char *folder, const char *stages, const char *blocks);

/* Genes named g0, g1, ... and samples s0, s1, ..., with the given values or else zeros. */
Matrix *named_matrix(size_t gene_count, size_t sample_count, const double *values);
/* The row of a gene that must be there. */
size_t row_named(const Matrix *matrix, const char *name);
