/* The binary states model: which genes switch on or off, and at which stage. docs/methods/bsm.md
 * defines it. */
#pragma once

#include "core/base/task.h"
#include "core/bsm/profile.h"
#include "core/data/matrix.h"

typedef struct {
    double t, u, mp; /* NAN to have it fitted */
    size_t permutations;
    uint64_t seed;
    bool uniformize;
    const char *kernel; /* "plain" or "avx2" for no later instructions; nullptr for the fastest */
} BsmOptions;

typedef struct {
    double t, u, mp, nf;
} GridPoint;

enum { MAX_GRID_POINTS = 100 };

typedef struct {
    GridPoint best, grid[MAX_GRID_POINTS];
    size_t grid_size;
    double sd;
    double on_cutoff, off_cutoff; /* a sample is on above the one, and off below the other */
} BsmFit;

typedef struct {
    Profile profile;
    char text[PROFILE_TEXT_SIZE];
    ProfileShape shape;
    size_t count; /* of genes */
    double p, expected, q;
} BsmProfile;

typedef struct {
    size_t row; /* of the matrix */
    const BsmProfile *profile;
    double switch_score, switch_q;
} BsmGene;

typedef struct {
    BsmFit fit;
    size_t gene_count, profile_count;
    BsmGene *genes;       /* by q, then p, then falling switch score, then row */
    BsmProfile *profiles; /* those that some gene has, in the order of their first genes */
} BsmResult;

/* Refuses values that these options cannot take. bsm_run does this too. */
bool bsm_check(const Matrix *matrix, const BsmOptions *options, GError **error);

/* `matrix` holds the design's samples in its order, usually after prepare_detected. With
 * `uniformize` its values are replaced by their quantiles. */
BsmResult *bsm_run(Matrix *matrix, const Design *design, const BsmOptions *options, Task task,
                   Report *report, GError **error);
void bsm_result_free(BsmResult *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BsmResult, bsm_result_free)
