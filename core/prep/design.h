/* The design of a job: which samples it uses, in which stage, and how their labels may be
 * shuffled. */
#pragma once

#include <stdint.h>

#include "core/base/report.h"
#include "core/data/sheet.h"

enum { MAX_STAGES = 12 };

/* A sample passes when its cell in `column` is one of `values`. */
typedef struct {
    char *column;
    GStrv values;
} Condition;

typedef struct {
    char *name;
    GStrv labels;  /* nullptr takes any label, or none: `where` alone selects */
    GArray *where; /* of Condition, or nullptr */
} StageRule;

/* Whatever is nullptr was not asked for. */
typedef struct {
    const char *stage_column;
    const GArray *stages; /* of StageRule, earliest first */
    const GArray *where;  /* of Condition */
    const char *const *exclude_samples;
    const char *blocks;
    const char *const *covariates;
    size_t min_stage_size;
} DesignRequest;

/* The samples stand by stage, then by name; a sample's "position" is its place in that order. */
typedef struct {
    size_t stage_count, sample_count;
    GStrv stage_names;
    size_t stage_sizes[MAX_STAGES];
    size_t stage_starts[MAX_STAGES + 1];
    size_t *columns; /* by position: the sample's index in the sheet and the stored matrix */
    size_t *blocks;  /* by position: a number below block_count. nullptr without blocks */
    size_t block_count;
    size_t covariate_count; /* terms: one for a numeric column, one less than its levels for text */
    double *covariates;     /* covariate_count rows of sample_count values */
} Design;

/* Only sorts the samples into stages, and fails for a stage that takes none: what a data set's own
 * order of stages must pass. With no stages in the request it fails with the labels found. */
Design *design_assign(const Sheet *sheet, const DesignRequest *request, Report *report,
                      GError **error);
/* design_assign, then the blocks, the covariates and every design check: what a job must pass. */
Design *design_build(const Sheet *sheet, const DesignRequest *request, Report *report,
                     GError **error);
/* Stages of the given sizes, named "1", "2", ..., over samples that are already in order. */
Design *design_from_sizes(const size_t *sizes, size_t stage_count);
/* The design of the samples at the given rising positions, such as a training fold. Its `columns`
 * are those positions. */
Design *design_subset(const Design *design, const size_t *positions, size_t count);
void design_free(Design *design);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Design, design_free)

size_t design_stage_of(const Design *design, size_t position);

/* Shuffle number `k` of `seed`: order[p] becomes the position of the sample that takes position p,
 * and so p's stage. A sample only takes a position of its own block. */
void design_shuffle(const Design *design, uint64_t seed, uint64_t k, size_t *order);
