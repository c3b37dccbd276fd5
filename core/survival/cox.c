/* The fit is limited-memory BFGS. A permutation test makes hundreds of thousands of fits, and a
 * step of this costs two products with the terms, where Newton's would build and solve a matrix. */
#include "core/survival/cox.h"

#include <cblas.h>
#include <math.h>
#include <string.h>

enum { MEMORY = 8, MOST_STEPS = 300, MOST_HALVINGS = 30 };

/* Also sets `slopes`, the derivative by each score. `work` has room for twice the patients. */
static double efron(Outcomes outcomes, const bool *used, const double *scores, double *slopes,
                    double *work) {
    size_t count = outcomes.count;
    double *weights = work, *at_risk = work + count, highest = -INFINITY, total = 0;
    for (size_t i = 0; i < count; i++)
        highest = MAX(highest, scores[i]);
    for (size_t i = count; i-- > 0;) {
        weights[i] = !used || used[i] ? exp(scores[i] - highest) : 0;
        at_risk[i] = total += weights[i];
    }
    double likelihood = 0, hazard = 0;
    for (size_t start = 0, end; start < count; start = end) {
        end = time_end(outcomes, start);
        double tied_weight = 0, spared = 0;
        size_t tied = 0;
        for (size_t i = start; i < end; i++)
            if (outcomes.events[i] && (!used || used[i])) {
                tied++;
                tied_weight += weights[i];
                likelihood += scores[i] - highest;
            }
        for (size_t k = 0; k < tied; k++) {
            double gone = (double)k / (double)tied, left = at_risk[start] - gone * tied_weight;
            likelihood -= log(left);
            hazard += 1 / left;
            spared += gone / left;
        }
        for (size_t i = start; i < end; i++) {
            bool event = outcomes.events[i] && (!used || used[i]);
            slopes[i] = event - weights[i] * (hazard - event * spared);
        }
    }
    return isfinite(likelihood) ? likelihood : -INFINITY;
}

double cox_log_likelihood(Outcomes outcomes, const bool *used, const double *scores) {
    g_autofree double *work = g_new(double, 3 * outcomes.count);
    return efron(outcomes, used, scores, work + 2 * outcomes.count, work);
}

typedef struct {
    const CoxModel *model;
    const bool *used;
    double penalty;
    int terms, patients;
    double *gradient, *direction, *inverse_curvature; /* by term */
    double *moves, *turns; /* the last MEMORY changes of the coefficients and of the gradient */
    double products[MEMORY];
    size_t remembered;
    double *slopes, *work; /* by patient */
} Fit;

static void multiply(const Fit *fit, enum CBLAS_TRANSPOSE way, const double *in, double *out) {
    cblas_dgemv(CblasRowMajor, way, fit->patients, fit->terms, 1, fit->model->terms, fit->terms, in,
                1, 0, out, 1);
}

static double objective(const Fit *fit, const double *coefficients, const double *scores) {
    const double *penalised = coefficients + fit->model->free_count;
    double squares = cblas_ddot(fit->terms - fit->model->free_count, penalised, 1, penalised, 1);
    return efron(fit->model->outcomes, fit->used, scores, fit->slopes, fit->work) -
           fit->penalty / 2 * squares;
}

/* At the point where the objective was last taken. */
static void take_gradient(const Fit *fit, const double *coefficients) {
    multiply(fit, CblasTrans, fit->slopes, fit->gradient);
    for (size_t t = fit->model->free_count; t < fit->model->term_count; t++)
        fit->gradient[t] -= fit->penalty * coefficients[t];
}

static void take_direction(const Fit *fit) {
    size_t width = fit->model->term_count, oldest = fit->remembered - MIN(fit->remembered, MEMORY);
    double *direction = memcpy(fit->direction, fit->gradient, width * sizeof(double));
    double shares[MEMORY];
    for (size_t age = fit->remembered; age-- > oldest;) {
        size_t k = age % MEMORY;
        shares[k] =
            cblas_ddot(fit->terms, fit->moves + k * width, 1, direction, 1) / fit->products[k];
        cblas_daxpy(fit->terms, -shares[k], fit->turns + k * width, 1, direction, 1);
    }
    for (size_t t = 0; t < width; t++)
        direction[t] *= fit->inverse_curvature[t];
    for (size_t age = oldest; age < fit->remembered; age++) {
        size_t k = age % MEMORY;
        double back =
            cblas_ddot(fit->terms, fit->turns + k * width, 1, direction, 1) / fit->products[k];
        cblas_daxpy(fit->terms, shares[k] - back, fit->moves + k * width, 1, direction, 1);
    }
}

/* Takes the new gradient too. False where rounding has hidden the curvature. */
static bool remember_step(Fit *fit, double length, const double *coefficients) {
    size_t width = fit->model->term_count, k = fit->remembered++ % MEMORY;
    double *move = fit->moves + k * width, *turn = fit->turns + k * width;
    memcpy(turn, fit->gradient, width * sizeof(double));
    take_gradient(fit, coefficients);
    for (size_t t = 0; t < width; t++) {
        move[t] = length * fit->direction[t];
        turn[t] -= fit->gradient[t];
    }
    fit->products[k] = cblas_ddot(fit->terms, move, 1, turn, 1);
    return fit->products[k] > 0;
}

static void climb(Fit *fit, double tolerance, double *coefficients, double *scores) {
    g_autofree double *shift = g_new(double, fit->patients);
    multiply(fit, CblasNoTrans, coefficients, scores);
    double value = objective(fit, coefficients, scores);
    take_gradient(fit, coefficients);
    for (int step = 0; step < MOST_STEPS; step++) {
        take_direction(fit);
        double promised = cblas_ddot(fit->terms, fit->gradient, 1, fit->direction, 1);
        if (!(promised > tolerance))
            return;
        multiply(fit, CblasNoTrans, fit->direction, shift);
        /* Near the top, a step's gain is smaller than the objective's rounding error. */
        double floor = value - 1e-13 * fabs(value), taken = 0;
        for (int halvings = 0; halvings <= MOST_HALVINGS; halvings++) {
            double length = ldexp(1, -halvings);
            cblas_daxpy(fit->terms, length - taken, fit->direction, 1, coefficients, 1);
            cblas_daxpy(fit->patients, length - taken, shift, 1, scores, 1);
            taken = length;
            value = objective(fit, coefficients, scores);
            if (value >= floor + 1e-4 * length * promised)
                break;
        }
        if (!remember_step(fit, taken, coefficients))
            return;
    }
}

void cox_fit(const CoxModel *model, const bool *used, double penalty, double tolerance,
             double *coefficients, double *scores) {
    size_t width = model->term_count, count = model->outcomes.count;
    g_autofree double *by_term = g_new0(double, (3 + 2 * MEMORY) * width);
    g_autofree double *by_patient = g_new(double, 3 * count);
    Fit fit = {.model = model,
               .used = used,
               .penalty = penalty,
               .terms = (int)width,
               .patients = (int)count,
               .gradient = by_term,
               .direction = by_term + width,
               .inverse_curvature = by_term + 2 * width,
               .moves = by_term + 3 * width,
               .turns = by_term + (3 + MEMORY) * width,
               .slopes = by_patient,
               .work = by_patient + count};
    double events = 0;
    for (size_t i = 0; i < count; i++)
        events += model->outcomes.events[i] && (!used || used[i]);
    for (size_t t = 0; t < width; t++)
        fit.inverse_curvature[t] =
            1 / (MAX(events, 1) * model->variances[t] + (t < model->free_count ? 0 : penalty));
    memset(scores, 0, count * sizeof *scores);
    if (width > 0)
        climb(&fit, tolerance, coefficients, scores);
}

double hazard_ratio(Outcomes outcomes, const bool *group) {
    g_autofree double *terms = g_new(double, outcomes.count);
    g_autofree double *scores = g_new(double, outcomes.count);
    for (size_t i = 0; i < outcomes.count; i++)
        terms[i] = group[i];
    double coefficient = 0, variance = 0.25;
    cox_fit(&(CoxModel){outcomes, 1, 1, terms, &variance}, nullptr, 0, COX_EXACT, &coefficient,
            scores);
    /* With no maximum, the climb ends only when the likelihood has gone flat. */
    return fabs(coefficient) < 15 ? exp(coefficient) : NAN;
}
