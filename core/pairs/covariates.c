#include "core/pairs/covariates.h"

#include <math.h>
#include <string.h>

/* What is left of a vector is rounding error when it is this much shorter than the vector. */
constexpr double NEGLIGIBLE = 1e-9;

enum { MOST_BLOCK_TERMS = 100 };

static double dot(const double *a, const double *b, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

static void normalize(double *values, size_t count) {
    double length = sqrt(dot(values, values, count));
    for (size_t i = 0; i < count; i++)
        values[i] /= length;
}

/* Subtracts `times` the part along a unit vector: once projects, twice reflects. */
static void subtract_along(double *values, const double *unit, size_t count, double times) {
    double amount = times * dot(values, unit, count);
    for (size_t i = 0; i < count; i++)
        values[i] -= amount * unit[i];
}

static void centre(double *values, size_t count) {
    double first = values[0], sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i] -= first;
    for (size_t i = 0; i < count; i++)
        values[i] -= sum / (double)count;
}

/* Returns whether anything is left; if not, the values become exactly 0. */
static bool take_residuals(const Covariates *covariates, double *values) {
    size_t count = covariates->sample_count;
    centre(values, count);
    double before = dot(values, values, count);
    /* A second round removes what rounding left of nearly collinear terms. */
    for (int round = 0; round < 2; round++)
        for (size_t term = 0; term < covariates->term_count; term++)
            subtract_along(values, covariates->basis + term * count, count, 1);
    if (dot(values, values, count) > NEGLIGIBLE * NEGLIGIBLE * before)
        return true;
    memset(values, 0, count * sizeof(double));
    return false;
}

/* Each mirror swaps one term with the contrast of one sample against the others. A residual is at
 * right angles to the term, so its image is 0 at that sample, which can then go. */
static void place_mirrors(Covariates *covariates) {
    size_t count = covariates->sample_count;
    for (size_t term = 0; term < covariates->term_count; term++) {
        double *mirror = covariates->mirrors + term * count;
        memcpy(mirror, covariates->basis + term * count, count * sizeof(double));
        for (size_t earlier = 0; earlier < term; earlier++)
            subtract_along(mirror, covariates->mirrors + earlier * count, count, 2);
        size_t chosen = 0;
        for (size_t i = 1; i < count; i++)
            if (fabs(mirror[i]) > fabs(mirror[chosen]))
                chosen = i;
        double left = (double)(count - term);
        double weight = copysign(sqrt(left / (left - 1)), mirror[chosen]);
        for (size_t i = 0; i < count; i++)
            if (!covariates->dropped[i])
                mirror[i] += weight * ((i == chosen) - 1 / left);
        normalize(mirror, count);
        covariates->dropped[chosen] = true;
    }
}

static double *next_term(const Covariates *covariates) {
    return covariates->basis + covariates->term_count * covariates->sample_count;
}

/* Keeps what was written to next_term, unless it follows from the terms before it. */
static bool accept_term(Covariates *covariates) {
    double *term = next_term(covariates);
    if (!take_residuals(covariates, term))
        return false;
    normalize(term, covariates->sample_count);
    covariates->term_count++;
    return true;
}

/* A batch correlates the genes, and more so in the stage that it divides more evenly. Shuffles
 * within it repeat that only until the stages' levels and spreads are removed, so it must go too.
 */
static void add_block_terms(Covariates *covariates, const Design *design, size_t stage) {
    g_autofree size_t *sizes = g_new0(size_t, design->block_count);
    for (size_t p = 0; p < design->sample_count; p++)
        sizes[design->blocks[p]]++;
    const size_t *blocks = design->blocks + design->stage_starts[stage];
    size_t count = covariates->sample_count;
    for (size_t block = 0; block < design->block_count; block++) {
        if (covariates->block_terms == MOST_BLOCK_TERMS ||
            covariates->term_count + MIN_PAIR_SAMPLES >= count)
            return;
        if (sizes[block] < LARGE_BLOCK)
            continue;
        for (size_t i = 0; i < count; i++)
            next_term(covariates)[i] = blocks[i] == block;
        covariates->block_terms += accept_term(covariates);
    }
}

void covariates_init(Covariates *covariates, const Design *design, size_t stage) {
    size_t count = design->stage_sizes[stage];
    size_t room =
        count * MIN(design->covariate_count + (design->blocks ? MOST_BLOCK_TERMS : 0), count);
    *covariates = (Covariates){.sample_count = count,
                               .basis = g_new(double, room),
                               .mirrors = g_new(double, room),
                               .dropped = g_new0(bool, count)};
    for (size_t c = 0; c < design->covariate_count && covariates->term_count + 1 < count; c++) {
        memcpy(next_term(covariates),
               design->covariates + c * design->sample_count + design->stage_starts[stage],
               count * sizeof(double));
        accept_term(covariates);
    }
    if (design->blocks)
        add_block_terms(covariates, design, stage);
    place_mirrors(covariates);
}

void covariates_clear(Covariates *covariates) {
    g_free(covariates->basis);
    g_free(covariates->mirrors);
    g_free(covariates->dropped);
}

void covariates_remove(const Covariates *covariates, double *values) {
    if (covariates->term_count > 0)
        take_residuals(covariates, values);
}

void covariates_reduce(const Covariates *covariates, double *residuals) {
    size_t count = covariates->sample_count;
    for (size_t term = 0; term < covariates->term_count; term++)
        subtract_along(residuals, covariates->mirrors + term * count, count, 2);
    for (size_t i = 0, kept = 0; i < count; i++)
        if (!covariates->dropped[i])
            residuals[kept++] = residuals[i];
}
