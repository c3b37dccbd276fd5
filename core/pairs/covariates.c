#include "core/pairs/covariates.h"

#include <math.h>
#include <string.h>

/* What is left of a vector is rounding error when it is this much shorter than the vector. */
#define NEGLIGIBLE 1e-9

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

void covariates_init(Covariates *covariates, const Design *design, size_t stage) {
    size_t count = design->stage_sizes[stage], room = count * MIN(design->covariate_count, count);
    *covariates =
        (Covariates){count, 0, g_new(double, room), g_new(double, room), g_new0(bool, count)};
    for (size_t c = 0; c < design->covariate_count && covariates->term_count + 1 < count; c++) {
        double *term = covariates->basis + covariates->term_count * count;
        memcpy(term, design->covariates + c * design->sample_count + design->stage_starts[stage],
               count * sizeof(double));
        if (take_residuals(covariates, term)) {
            normalize(term, count);
            covariates->term_count++;
        }
    }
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
