#include "core/survival/ridge.h"

#include <math.h>

enum { MOST_PENALTIES = 12, PENALTY_STEP = 3 };

/* The likelihood need not rise steadily, so the search goes on until it has fallen this far. */
static const double hopeless_drop = 2;

double choose_penalty(const CoxModel *model, const size_t *folds, float *room, Task task) {
    Outcomes outcomes = model->outcomes;
    size_t count = outcomes.count;
    RoughMatrix terms = rough_matrix(model->terms, count, model->term_count, room);
    CoxModel rough = *model;
    rough.rough = &terms;
    g_autofree bool *training = g_new(bool, count);
    g_autoptr(RiskSets) all = risk_sets_new(outcomes, nullptr);
    CoxFit *fits[RIDGE_FOLDS];
    for (size_t fold = 0; fold < RIDGE_FOLDS; fold++) {
        for (size_t i = 0; i < count; i++)
            training[i] = folds[i] != fold;
        fits[fold] = cox_fit_new(&rough, training);
    }

    double events = (double)risk_sets_events(all) + 1;
    /* The first penalty shrinks even the leading component to a quarter. */
    double penalty = PENALTY_STEP * events * model->variances[model->free_count];
    double best = penalty, highest = -INFINITY;
    for (int step = 0; step < MOST_PENALTIES && task_continues(task, nullptr); step++) {
        cox_maximize(fits, RIDGE_FOLDS, penalty, COX_ROUGH);
        /* Verweij and van Houwelingen's: what each fold adds to the likelihood of the rest. */
        double likelihood = 0;
        for (size_t fold = 0; fold < RIDGE_FOLDS; fold++)
            likelihood +=
                efron_likelihood(all, &fits[fold]->risks, nullptr) - fits[fold]->likelihood;
        if (likelihood > highest) {
            highest = likelihood;
            best = penalty;
        } else if (!(likelihood > highest - hopeless_drop)) {
            break;
        }
        penalty /= PENALTY_STEP;
    }
    for (size_t fold = 0; fold < RIDGE_FOLDS; fold++)
        cox_fit_free(fits[fold]);
    return best;
}
