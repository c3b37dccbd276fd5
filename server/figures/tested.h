/* The values that a finished job tested, prepared again as the job prepared them. Those of the last
 * few jobs are kept in memory, as a reader clicks through one gene after another. */
#pragma once

#include "core/pairs/labelling.h"
#include "server/methods/run.h"
#include "server/service.h"

/* Nothing in it changes, so several requests may read it at once. */
typedef struct {
    Run *job;
    Matrix *matrix;
    GHashTable *rows; /* from a gene's name to its Gene */
    char *unit;       /* what the values are, for an axis */
    PairData *pairs;  /* these two for a pair method only */
    Labelling *labelling;
} Tested;

/* Fails unless a job's `method` is the one that has the figure. */
bool figure_suits(const Method *method, const Method *wanted, GError **error);

/* With `method`, fails for a job of any other. */
Tested *tested_open(const Service *service, const char *job, const Method *method, GError **error);
void tested_close(Tested *tested);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tested, tested_close)
/* Drops what is kept, so that deleted data does not linger. */
void tested_forget(void);

/* The gene with this name; else the first with this id or symbol. */
const Gene *tested_gene(const Tested *tested, const char *name, GError **error);

static inline size_t tested_row(const Tested *tested, const Gene *gene) {
    return (size_t)(gene - tested->matrix->genes);
}

static inline const double *tested_values(const Tested *tested, const Gene *gene) {
    return matrix_row(tested->matrix, tested_row(tested, gene));
}
