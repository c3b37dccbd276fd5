/* Normal values, like logarithms of expression, with modules of genes that vary together: the SIG
 * model. The mixed model has switching genes in place of its changes of level. */
#include <math.h>

#include "core/simulate/models.h"

enum { CHANGING_SIZE = 20, STABLE_SIZE = 30, GENES_PER_CHANGING = 250, GENES_PER_STABLE = 100 };
static const double CORRELATION = 0.8, MEAN_LEVEL = 8, LEVEL_SPREAD = 2, SHIFTED_SHARE = 0.3;
static const double SWITCHING_SHARE = 0.06, SWITCH_DISTANCE = 2, DISSENTING_SHARE = 0.08;

typedef enum { STABLE, GAINED, LOST } Change;

/* Over several stages the correlation moves in even steps. */
static double correlation_at(const Simulation *simulation, Change change, size_t sample) {
    size_t stage = sample / simulation->samples_per_stage;
    double progress = (double)stage / (double)(simulation->stage_count - 1);
    return CORRELATION * (change == STABLE ? 1 : change == GAINED ? progress : 1 - progress);
}

static void plant_module(Planting *planting, const size_t *rows, size_t size, Change change) {
    Matrix *matrix = planting->matrix;
    for (size_t s = 0; s < matrix->sample_count; s++) {
        double r = correlation_at(planting->simulation, change, s);
        double common = sqrt(r) * random_normal(&planting->random);
        for (size_t i = 0; i < size; i++)
            matrix_row(matrix, rows[i])[s] = common + sqrt(1 - r) * matrix_row(matrix, rows[i])[s];
    }
    for (size_t i = 0; change != STABLE && i < size; i++)
        for (size_t j = 0; j < i; j++) {
            Planted pair = {matrix->genes[MIN(rows[i], rows[j])].name,
                            matrix->genes[MAX(rows[i], rows[j])].name,
                            change == GAINED ? "gain" : "loss"};
            g_array_append_val(planting->truth, pair);
        }
}

/* A larger study has more modules, not larger ones; the smallest have two that shrink to fit. */
static void plant_modules(Planting *planting) {
    size_t genes = planting->matrix->gene_count, size = MIN(CHANGING_SIZE, genes / 5);
    const size_t *rows = planting->rows;
    for (size_t m = 0; m < MAX(2, genes / GENES_PER_CHANGING); m++, rows += size)
        plant_module(planting, rows, size, m % 2 ? LOST : GAINED);
    for (size_t m = 0; m < genes / GENES_PER_STABLE; m++, rows += STABLE_SIZE)
        plant_module(planting, rows, STABLE_SIZE, STABLE);
}

static void add_level(Planting *planting, size_t row) {
    Random *random = &planting->random;
    double level = MEAN_LEVEL + LEVEL_SPREAD * random_normal(random), shift = 0;
    if (planting->simulation->model == MODEL_SIG && random_uniform(random) < SHIFTED_SHARE) {
        shift = 1 + random_uniform(random);
        shift *= random_below(random, 2) ? 1 : -1;
    }
    for (size_t s = 0; s < planting->matrix->sample_count; s++)
        matrix_row(planting->matrix, row)[s] +=
            level + (s < planting->simulation->samples_per_stage ? 0 : shift);
}

/* A few samples take the state opposite to their stage's, as tumours do. */
static void add_switch(Planting *planting, size_t row, size_t number) {
    int states[MAX_STAGES];
    plant_profile(planting, row, number, states);
    for (size_t s = 0; s < planting->matrix->sample_count; s++) {
        int state = states[s / planting->simulation->samples_per_stage];
        bool dissents = random_uniform(&planting->random) < DISSENTING_SHARE;
        matrix_row(planting->matrix, row)[s] +=
            MEAN_LEVEL + SWITCH_DISTANCE * (dissents ? -state : state);
    }
}

void simulate_modules(Planting *planting) {
    Matrix *matrix = planting->matrix;
    size_t genes = matrix->gene_count;
    for (size_t i = 0; i < genes * matrix->sample_count; i++)
        matrix->values[i] = random_normal(&planting->random);
    plant_modules(planting);
    /* The modules took the first of the shuffled rows, and switching genes take the last. */
    bool mixed = planting->simulation->model == MODEL_MIXED;
    size_t steady = genes - (mixed ? (size_t)ceil(SWITCHING_SHARE * (double)genes) : 0);
    for (size_t i = 0; i < genes; i++)
        if (i < steady)
            add_level(planting, planting->rows[i]);
        else
            add_switch(planting, planting->rows[i], i - steady);
}
