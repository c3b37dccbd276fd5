/* The fit is limited-memory BFGS. A permutation test makes hundreds of thousands of fits, and a
 * step of this costs two products with the terms, where Newton's would build and solve a matrix. */
#include "core/survival/cox.h"

#include <cblas.h>
#include <math.h>
#include <string.h>

#include "core/base/memory.h"
#include "core/base/vectors.h"

enum { MEMORY = 8, CARRIED_OVER = 2, MOST_STEPS = 300, MOST_HALVINGS = 30 };

/* What is by term is padded to `width`. */
typedef struct Climb {
    const CoxModel *model;
    void *memory; /* holds all arrays, the fit's too */
    RiskSets *sets;
    size_t width, patients;
    double objective;
    /* By term. The gradient is the likelihood's `pull`, which outlasts the penalty, less its
     * `push`. */
    double *penalties, *pull, *push, *gradient, *direction, *inverse_curvature;
    double *moves, *turns; /* the last MEMORY changes of the coefficients and of the gradient */
    double products[MEMORY];
    size_t oldest, remembered; /* count steps: those in between are in the memory */
    bool has_pull;
    double promised, length; /* of the step under way */
    double *slopes, *shift;  /* by patient */
} Climb;

static void take_likelihood(CoxFit *fit) {
    fit->likelihood = efron_likelihood(fit->climb->sets, &fit->risks, fit->climb->slopes);
}

CoxFit *cox_fit_new(const CoxModel *model, const bool *used) {
    size_t width = padded_width(model->term_count), count = model->outcomes.count;
    double *memory = g_new(double, (7 + 2 * MEMORY) * width + 4 * count + CACHE_LINE);
    double *history = cache_aligned(memory), *by_term = history + 2 * width * MEMORY;
    double *by_patient = by_term + 7 * width;
    memset(by_term, 0, (7 * width + count) * sizeof(double));
    Climb climb = {.model = model,
                   .memory = memory,
                   .sets = risk_sets_new(model->outcomes, used),
                   .width = width,
                   .patients = count,
                   .penalties = by_term + width,
                   .pull = by_term + 2 * width,
                   .gradient = by_term + 3 * width,
                   .direction = by_term + 4 * width,
                   .inverse_curvature = by_term + 5 * width,
                   .push = by_term + 6 * width,
                   .moves = history,
                   .turns = history + width * MEMORY,
                   .slopes = by_patient + 2 * count,
                   .shift = by_patient + 3 * count};
    CoxFit *fit = g_new(CoxFit, 1);
    *fit = (CoxFit){
        by_term, {by_patient, by_patient + count}, .climb = g_memdup2(&climb, sizeof climb)};
    for (size_t i = 0; i < count; i++)
        fit->risks.weights[i] = 1;
    take_likelihood(fit);
    return fit;
}

void cox_fit_free(CoxFit *fit) {
    if (!fit)
        return;
    risk_sets_free(fit->climb->sets);
    g_free(fit->climb->memory);
    g_free(fit->climb);
    g_free(fit);
}

/* At these lengths a call of BLAS costs more than the arithmetic. */
typedef double Four __attribute__((vector_size(4 * sizeof(double)), aligned(8), may_alias));

INLINED double dot(const double *a, const double *b, size_t width) {
    Four sums = {}, others = {};
    for (size_t i = 0; i < width; i += ROW_STEP) {
        sums += *(const Four *)(a + i) * *(const Four *)(b + i);
        others += *(const Four *)(a + i + 4) * *(const Four *)(b + i + 4);
    }
    sums += others;
    return (sums[0] + sums[2]) + (sums[1] + sums[3]);
}

INLINED void add_multiple(double *restrict sums, double factor, const double *values,
                          size_t count) {
    for (size_t i = 0; i < count; i++)
        sums[i] += factor * values[i];
}

INLINED void take_objective(const CoxFit *fit) {
    Climb *climb = fit->climb;
    for (size_t t = 0; t < climb->width; t++)
        climb->push[t] = climb->penalties[t] * fit->coefficients[t];
    climb->objective = fit->likelihood - dot(climb->push, fit->coefficients, climb->width) / 2;
}

INLINED void take_gradient(const CoxFit *fit) {
    const Climb *climb = fit->climb;
    for (size_t t = 0; t < climb->width; t++)
        climb->gradient[t] = climb->pull[t] - climb->push[t];
}

INLINED void take_penalty(const CoxFit *fit, double penalty) {
    Climb *climb = fit->climb;
    const CoxModel *model = climb->model;
    size_t width = climb->width, free_count = model->free_count;
    /* What is known of the likelihood's curvature still holds. */
    climb->oldest = climb->remembered - MIN(climb->remembered - climb->oldest, CARRIED_OVER);
    for (size_t age = climb->oldest; age < climb->remembered && free_count < width; age++) {
        size_t k = age % MEMORY;
        double *move = climb->moves + k * width, *turn = climb->turns + k * width;
        add_multiple(turn + free_count, penalty - climb->penalties[free_count], move + free_count,
                     width - free_count);
        climb->products[k] = dot(move, turn, width);
    }
    for (size_t t = free_count; t < width; t++)
        climb->penalties[t] = penalty;
    double events = (double)MAX(risk_sets_events(climb->sets), 1);
    for (size_t t = 0; t < model->term_count; t++)
        climb->inverse_curvature[t] = 1 / (events * model->variances[t] + climb->penalties[t]);
    take_objective(fit);
    take_gradient(fit);
}

INLINED void take_direction(Climb *climb) {
    size_t width = climb->width, oldest = climb->oldest;
    double *direction = memcpy(climb->direction, climb->gradient, width * sizeof(double));
    double shares[MEMORY];
    for (size_t age = climb->remembered; age-- > oldest;) {
        size_t k = age % MEMORY;
        shares[k] = dot(climb->moves + k * width, direction, width) / climb->products[k];
        add_multiple(direction, -shares[k], climb->turns + k * width, width);
    }
    for (size_t t = 0; t < width; t++)
        direction[t] *= climb->inverse_curvature[t];
    for (size_t age = oldest; age < climb->remembered; age++) {
        size_t k = age % MEMORY;
        double back = dot(climb->turns + k * width, direction, width) / climb->products[k];
        add_multiple(direction, shares[k] - back, climb->moves + k * width, width);
    }
    climb->promised = dot(climb->gradient, direction, width);
}

/* Along the direction, whose effect on the scores is in `shift`. */
INLINED void take_step(CoxFit *fit) {
    Climb *climb = fit->climb;
    /* Near the top, a step's gain is smaller than the objective's rounding error. */
    double floor = climb->objective - 1e-13 * fabs(climb->objective), length = 1;
    climb->length = 0;
    for (int halvings = 0; halvings <= MOST_HALVINGS; halvings++) {
        add_multiple(fit->coefficients, length - climb->length, climb->direction, climb->width);
        add_multiple(fit->risks.scores, length - climb->length, climb->shift, climb->patients);
        climb->length = length;
        risks_weigh(&fit->risks, climb->patients);
        take_likelihood(fit);
        take_objective(fit);
        if (climb->objective >= floor + 1e-4 * length * climb->promised)
            break;
        length /= 2;
    }
    climb->has_pull = false;
}

/* Takes the new gradient too. False where rounding has hidden the curvature. */
INLINED bool remember_step(const CoxFit *fit) {
    Climb *climb = fit->climb;
    size_t width = climb->width, k = climb->remembered++ % MEMORY;
    double *move = climb->moves + k * width, *turn = climb->turns + k * width;
    memcpy(turn, climb->gradient, width * sizeof(double));
    take_gradient(fit);
    for (size_t t = 0; t < width; t++) {
        move[t] = climb->length * climb->direction[t];
        turn[t] -= climb->gradient[t];
    }
    climb->products[k] = dot(move, turn, width);
    bool curved = climb->products[k] > 0;
    climb->oldest =
        climb->remembered - (curved ? MIN(climb->remembered - climb->oldest, MEMORY) : 0);
    return curved;
}

/* The terms times each vector of `in`, which is by patient where they are transposed. */
static void multiply(const CoxModel *model, enum CBLAS_TRANSPOSE way, size_t count,
                     double *const in[], double *const out[]) {
    if (model->rough) {
        (way == CblasTrans ? combine_rows : combine_columns)(model->rough, count, in, out);
        return;
    }
    for (size_t i = 0; i < count; i++)
        cblas_dgemv(CblasRowMajor, way, model->outcomes.count, model->term_count, 1, model->terms,
                    model->term_count, in[i], 1, 0, out[i], 1);
}

static void take_pulls(const CoxModel *model, CoxFit *const fits[], size_t count) {
    double *slopes[MOST_VECTORS] = {}, *pulls[MOST_VECTORS] = {};
    size_t wanted = 0;
    for (size_t i = 0; i < count; i++) {
        slopes[wanted] = fits[i]->climb->slopes;
        pulls[wanted] = fits[i]->climb->pull;
        if (!fits[i]->climb->has_pull)
            wanted++;
        fits[i]->climb->has_pull = true;
    }
    multiply(model, CblasTrans, wanted, slopes, pulls);
}

/* The fits go in step, so that they share each pass over the terms. */
WIDE_VECTORS static void climb_together(CoxFit *const fits[], size_t count, double penalty,
                                        double tolerance) {
    const CoxModel *model = fits[0]->climb->model;
    CoxFit *climbing[MOST_VECTORS];
    take_pulls(model, fits, count);
    for (size_t i = 0; i < count; i++) {
        climbing[i] = fits[i];
        take_penalty(fits[i], penalty);
    }
    for (int step = 0; step < MOST_STEPS && count > 0; step++) {
        double *directions[MOST_VECTORS] = {}, *shifts[MOST_VECTORS] = {};
        size_t left = 0;
        for (size_t i = 0; i < count; i++) {
            Climb *climb = climbing[i]->climb;
            if (step > 0 && !remember_step(climbing[i]))
                continue;
            take_direction(climb);
            directions[left] = climb->direction;
            shifts[left] = climb->shift;
            climbing[left] = climbing[i];
            if (climb->promised > tolerance)
                left++;
        }
        count = left;
        multiply(model, CblasNoTrans, count, directions, shifts);
        for (size_t i = 0; i < count; i++)
            take_step(climbing[i]);
        take_pulls(model, climbing, count);
    }
}

void cox_maximize(CoxFit *const fits[], size_t count, double penalty, double tolerance) {
    climb_together(fits, count, penalty, tolerance);
}

double hazard_ratio(Outcomes outcomes, const bool *group) {
    g_autofree double *terms = g_new(double, outcomes.count);
    size_t members = 0;
    for (size_t i = 0; i < outcomes.count; i++) {
        terms[i] = group[i];
        members += group[i];
    }
    if (members == 0 || members == outcomes.count)
        return NAN;
    double variance = 0.25;
    CoxModel model = {outcomes, 1, 1, terms, &variance};
    g_autoptr(CoxFit) fit = cox_fit_new(&model, nullptr);
    cox_maximize(&fit, 1, 0, COX_EXACT);
    /* With no maximum, the climb ends only when the likelihood has gone flat. */
    return fabs(fit->coefficients[0]) < 15 ? exp(fit->coefficients[0]) : NAN;
}
