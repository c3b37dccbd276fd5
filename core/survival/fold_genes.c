#include "core/survival/fold_genes.h"

#include <string.h>

typedef struct {
    const Matrix *matrix;
    const Components *covariates;
    Components **genes;
    GArray *rows[ALL_PATIENTS + 1];
    GError *errors[ALL_PATIENTS + 1];
} Choices;

static void choices_clear(Choices *choices) {
    for (size_t fold = 0; fold <= ALL_PATIENTS; fold++) {
        g_clear_pointer(&choices->rows[fold], g_array_unref);
        g_clear_error(&choices->errors[fold]);
    }
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Choices, choices_clear)

/* The first fold that has the same genes. */
static size_t first_alike(const Choices *choices, size_t fold) {
    const GArray *own = choices->rows[fold];
    size_t first = 0;
    while (choices->rows[first]->len != own->len ||
           (own->len > 0 &&
            memcmp(choices->rows[first]->data, own->data, own->len * sizeof(size_t)) != 0))
        first++;
    return first;
}

static void find_components(void *context, size_t fold, [[maybe_unused]] int worker) {
    Choices *choices = context;
    if (first_alike(choices, fold) == fold)
        choices->genes[fold] =
            components_new(choices->matrix->values, choices->matrix->sample_count,
                           (size_t *)choices->rows[fold]->data, choices->rows[fold]->len,
                           choices->covariates, &choices->errors[fold]);
}

GArray *choose_fold_genes(const Matrix *matrix, const size_t *folds, GeneChooser chooser,
                          const Components *covariates, Components *genes[ALL_PATIENTS + 1],
                          Task task, GError **error) {
    size_t count = matrix->sample_count;
    g_autofree bool *held_out = g_new(bool, count);
    g_auto(Choices) choices = {matrix, covariates, genes};
    const double share = 1.0 / (ALL_PATIENTS + 2);
    for (size_t fold = 0; fold <= ALL_PATIENTS; fold++) {
        for (size_t i = 0; i < count; i++)
            held_out[i] = folds[i] == fold;
        Task part = task_part(task, (double)fold * share, (double)(fold + 1) * share);
        choices.rows[fold] =
            chooser.choose(chooser.context, fold == ALL_PATIENTS ? nullptr : held_out, part, error);
        if (!choices.rows[fold] || !task_continues(task, error))
            return nullptr;
    }
    if (!parallel_for(task_part(task, 1 - share, 1), ALL_PATIENTS + 1, find_components, &choices,
                      error))
        return nullptr;
    for (size_t fold = 0; fold <= ALL_PATIENTS; fold++) {
        if (choices.errors[fold]) {
            g_propagate_error(error, g_steal_pointer(&choices.errors[fold]));
            return nullptr;
        }
        if (!genes[fold])
            genes[fold] = g_rc_box_acquire(genes[first_alike(&choices, fold)]);
    }
    return g_steal_pointer(&choices.rows[ALL_PATIENTS]);
}
