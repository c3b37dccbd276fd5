/* What the models share. Each fills the values of a matrix that has its names already. */
#pragma once

#include "core/base/random.h"
#include "core/prep/design.h"
#include "core/simulate/simulate.h"

typedef struct {
    const Simulation *simulation;
    Matrix *matrix; /* its samples stand stage by stage */
    Random random;
    size_t *rows; /* all rows in random order, so that a gene's place tells nothing about it */
    GArray *truth;
} Planting;

/* Gives `row` the states, 1 or -1 by stage, of profile `number` among those that change sign once
 * or twice, counting round and round, and adds it to the truth. */
void plant_profile(Planting *planting, size_t row, size_t number, int *states);

void simulate_states(Planting *planting);
void simulate_modules(Planting *planting);
