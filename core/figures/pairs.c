#include "core/figures/pairs.h"

#include "core/base/random.h"
#include "core/pairs/covariates.h"

void remove_covariates(Matrix *matrix, const Design *design) {
    for (size_t stage = 0; stage < design->stage_count; stage++) {
        Covariates covariates;
        covariates_init(&covariates, design, stage);
        for (size_t gene = 0; gene < matrix->gene_count; gene++)
            covariates_remove(&covariates, matrix_row(matrix, gene) + design->stage_starts[stage]);
        covariates_clear(&covariates);
    }
}

void draw_correlations(const Labelling *labelling, uint64_t seed, size_t count, double *early,
                       double *late) {
    size_t genes = labelling->vectors.gene_count;
    Random random = random_stream(seed, 0);
    for (size_t i = 0; i < count; i++) {
        size_t a = random_below(&random, genes);
        Pair pair =
            labelling_pair(labelling, a, (a + 1 + random_below(&random, genes - 1)) % genes);
        early[i] = pair.r[EARLY];
        late[i] = pair.r[LATE];
    }
}
