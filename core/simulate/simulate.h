/* Simulated studies whose truth is known. docs/methods describes both models. */
#pragma once

#include <stdint.h>

#include "core/io/study.h"

typedef enum { MODEL_BSM, MODEL_SIG } Model;

typedef struct {
    Model model;
    size_t stage_count, samples_per_stage, gene_count;
    uint64_t seed;
} Simulation;

/* One planted effect. The texts belong to the study's matrix. */
typedef struct {
    const char *gene;
    const char *partner; /* the later gene of a pair; NULL in the BSM model */
    const char *effect;  /* the profile, or "gain" or "loss" */
} Planted;

/* Fills `study`, whose sheet has a column `stage` with the stages in order of first appearance, and
 * returns the truth, an array of Planted. Refuses sizes that the model cannot have. */
GArray *simulate_study(const Simulation *simulation, Study *study, GError **error);
