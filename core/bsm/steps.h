/* The steps of BSM, for the files that implement them. */
#pragma once

#include <math.h>

#include "core/bsm/bsm.h"

/* How many samples of a stage must be on for it to be on, or off for it to be off. */
static inline size_t samples_needed(double mp, size_t stage_size) {
    return (size_t)ceil(mp * (double)stage_size - 1e-9);
}

/* fit.c: searches the grid for t, u and mp. */
bool fit_parameters(const Matrix *matrix, const Design *design, const BsmOptions *options,
                    Task task, BsmFit *fit, GError **error);

/* states.c: each gene as two sets of samples, those that are on and those that are off. */

enum { TILE = 64, WORD_BITS = 64 };
typedef enum { ON, OFF, SIDES } Side;

/* One word of each set of TILE genes, so that a vector instruction serves several genes. */
typedef struct {
    uint64_t bits[SIDES][TILE];
} TileWord;

typedef struct {
    TileWord *words;
    int64_t totals[SIDES][TILE]; /* the sets' sizes */
} Tile;

typedef struct {
    size_t gene_count, tile_count, words;
    Tile *tiles;
    TileWord *storage;
} States;

bool find_states(const Matrix *matrix, const BsmFit *fit, Task task, States *states,
                 GError **error);
void states_clear(States *states);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(States, states_clear)

/* rules.c: what a stage's count of samples on one side means.
 *
 * Each stage and count gives one term of the switch score, and a gene's score is one of its terms.
 * A term's "key", count * slope + intercept, holds its value in the high bits and its number in the
 * low ones, so that integer maxima and minima pick the term without looking anything up. */

typedef struct {
    size_t stage_count, term_count;
    struct {
        int64_t needed, slope, intercept;
    } stages[MAX_STAGES];
    int64_t term_mask; /* takes a term's number from its key */
    double *scores;    /* by term. Those that differ only by rounding are made equal */
} Rules;

Rules rules_for(const Design *design, double mp);
void rules_clear(Rules *rules);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Rules, rules_clear)

/* judge.c: the profiles and scores of a tile's genes under one labelling of the samples. */

typedef struct {
    int64_t profiles[TILE], terms[TILE];
} Outcomes;

/* `masks` holds each stage's set of samples, of `words` words. */
typedef void Judge(const Tile *tile, const uint64_t *masks, size_t words, const Rules *rules,
                   Outcomes *outcomes);
Judge judge_plain, judge_avx2, judge_avx512;
/* The fastest that the processor runs and BsmOptions.kernel allows. */
Judge *choose_judge(const char *kernel);

/* shuffles.c: the genes' own outcomes, and how often each outcome arises on shuffled labels. */

typedef struct {
    size_t gene_count, shuffles;
    Outcomes *observed; /* by tile */
    uint64_t *profile_counts, *term_counts;
} Tally;

bool tally_outcomes(const States *states, const Rules *rules, const Design *design,
                    const BsmOptions *options, Task task, Tally *tally, GError **error);
void tally_clear(Tally *tally);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tally, tally_clear)

/* significance.c: fills in the result's genes and profiles. */
void assess_significance(const Tally *tally, const Rules *rules, BsmResult *result);
