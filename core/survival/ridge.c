#include "core/survival/ridge.h"

#include <math.h>

enum { MOST_PENALTIES = 12, PENALTY_STEP = 3 };

/* The likelihood need not rise steadily, so the search goes on until it has fallen this far. */
static const double hopeless_drop = 2;

double choose_penalty(const CoxModel *model, const bool *used, const size_t *folds, Task task) {
    Outcomes outcomes = model->outcomes;
    size_t count = outcomes.count;
    g_autofree double *coefficients = g_new0(double, RIDGE_FOLDS * model->term_count);
    g_autofree double *scores = g_new(double, count);
    g_autofree bool *training = g_new(bool, count);
    double events = 1;
    for (size_t i = 0; i < count; i++)
        events += outcomes.events[i] && (!used || used[i]);

    /* The first penalty shrinks even the leading component to a quarter. */
    double penalty = PENALTY_STEP * events * model->variances[model->free_count];
    double best = penalty, highest = -INFINITY;
    for (int step = 0; step < MOST_PENALTIES && task_continues(task, nullptr); step++) {
        /* Verweij and van Houwelingen's: what each fold adds to the likelihood of the rest. */
        double likelihood = 0;
        for (size_t fold = 0; fold < RIDGE_FOLDS; fold++) {
            for (size_t i = 0; i < count; i++)
                training[i] = (!used || used[i]) && folds[i] != fold;
            cox_fit(model, training, penalty, COX_ROUGH, coefficients + fold * model->term_count,
                    scores);
            likelihood += cox_log_likelihood(outcomes, used, scores) -
                          cox_log_likelihood(outcomes, training, scores);
        }
        if (likelihood > highest) {
            highest = likelihood;
            best = penalty;
        } else if (!(likelihood > highest - hopeless_drop)) {
            break;
        }
        penalty /= PENALTY_STEP;
    }
    return best;
}
