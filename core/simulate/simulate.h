/* Simulated studies whose truth is known. docs/methods/simulation.md describes the models. */
#pragma once

#include <stdint.h>

#include "core/io/study.h"

/* MODEL_MIXED plants both switching genes and changing pairs, for the example. */
typedef enum { MODEL_BSM, MODEL_SIG, MODEL_MIXED } Model;

typedef struct {
    Model model;
    size_t stage_count, samples_per_stage, gene_count;
    uint64_t seed;
} Simulation;

/* The study that a newcomer sees first. A BSM job over all its stages and a SIG job on its first
 * and last both find what was planted. */
static const Simulation example_simulation = {MODEL_MIXED, 3, 50, 2000, 1};

/* One planted effect. The texts belong to the study's matrix. */
typedef struct {
    const char *gene;
    const char *partner; /* the later gene of a pair; nullptr for a profile */
    const char *effect;  /* the profile, or "gain" or "loss" */
} Planted;

/* Fills `study`, whose sheet has a column `stage` with the stages in order of first appearance, and
 * returns the truth, an array of Planted. Refuses sizes that the model cannot have. */
GArray *simulate_study(const Simulation *simulation, Study *study, GError **error);
