/* The BSM paper's simulation: values in [0, 1] drawn from each gene's profile of states. */
#include <math.h>

#include "core/bsm/profile.h"
#include "core/simulate/models.h"

void plant_profile(Planting *planting, size_t row, size_t number, int *states) {
    size_t stages = planting->simulation->stage_count;
    /* The state flips at stage `from`, and back at stage `to` if there is one. */
    size_t skip = number / 2 % (stages * (stages - 1) / 2), from = 1;
    for (; skip >= stages - from; from++)
        skip -= stages - from;
    size_t to = stages - skip;
    for (size_t k = 0; k < stages; k++)
        states[k] = (k >= from && k < to) == (number % 2 == 0) ? 1 : -1;
    char text[PROFILE_TEXT_SIZE];
    profile_format(profile_of(states, stages), stages, text);
    Planted planted = {planting->matrix->genes[row].name, nullptr,
                       matrix_text(planting->matrix, text)};
    g_array_append_val(planting->truth, planted);
}

/* Any profile without a change of sign, all equally likely: only 0 and 1, or only 0 and -1. */
static void draw_steady_profile(Random *random, size_t stages, int *states) {
    size_t choice = 1 + random_below(random, ((size_t)2 << stages) - 1);
    for (size_t k = 0; k < stages; k++)
        states[k] = choice >> (k + 1) & 1 ? (choice & 1 ? 1 : -1) : 0;
}

/* A mean and a standard deviation that keep one deviation on the state's side of 0.5. */
static void draw_decided_stage(Random *random, int state, double *values, size_t count) {
    static const double offsets[] = {0.125, 0.25, 0.25, 0.375, 0.375, 0.375};
    static const double deviations[] = {0.125, 0.125, 0.25, 0.125, 0.25, 0.375};
    size_t choice = random_below(random, G_N_ELEMENTS(offsets));
    for (size_t i = 0; i < count; i++)
        values[i] = 0.5 + state * offsets[choice] + deviations[choice] * random_normal(random);
}

/* The high half is the same samples for every gene: that gives the paper's recall. */
static void draw_split_stage(Random *random, double *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        values[i] = (2 * i < count ? 0.75 : 0.25) + 0.15 * random_normal(random);
}

void simulate_states(Planting *planting) {
    size_t stages = planting->simulation->stage_count, genes = planting->matrix->gene_count;
    size_t size = planting->simulation->samples_per_stage;
    size_t per_5000 = stages == 2 ? 60 : stages == 3 ? 180 : 200;
    size_t positives = MAX(2, genes * per_5000 / 5000);
    for (size_t i = 0; i < genes; i++) {
        int states[MAX_STAGES];
        if (i < positives)
            plant_profile(planting, planting->rows[i], i, states);
        else
            draw_steady_profile(&planting->random, stages, states);
        double *values = matrix_row(planting->matrix, planting->rows[i]);
        for (size_t k = 0; k < stages; k++)
            if (states[k])
                draw_decided_stage(&planting->random, states[k], values + k * size, size);
            else
                draw_split_stage(&planting->random, values + k * size, size);
        for (size_t s = 0; s < stages * size; s++)
            values[s] = CLAMP(values[s], 0, 1);
    }
}
