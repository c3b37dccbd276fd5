#include "core/prep/design.h"

#include <string.h>

#include "core/base/random.h"

Design *design_from_sizes(const size_t *sizes, size_t stage_count) {
    Design *design = g_new0(Design, 1);
    design->stage_count = stage_count;
    design->stage_names = g_new0(char *, stage_count + 1);
    for (size_t k = 0; k < stage_count; k++) {
        design->stage_names[k] = g_strdup_printf("%zu", k + 1);
        design->stage_sizes[k] = sizes[k];
        design->stage_starts[k + 1] = design->stage_starts[k] + sizes[k];
    }
    design->sample_count = design->stage_starts[stage_count];
    design->columns = g_new(size_t, design->sample_count);
    for (size_t p = 0; p < design->sample_count; p++)
        design->columns[p] = p;
    return design;
}

Design *design_subset(const Design *design, const size_t *positions, size_t count) {
    size_t sizes[MAX_STAGES] = {};
    for (size_t i = 0; i < count; i++)
        sizes[design_stage_of(design, positions[i])]++;
    Design *part = design_from_sizes(sizes, design->stage_count);
    g_strfreev(part->stage_names);
    part->stage_names = g_strdupv(design->stage_names);
    part->block_count = design->block_count;
    part->blocks = design->blocks ? g_new(size_t, count) : nullptr;
    part->covariate_count = design->covariate_count;
    part->covariates = g_new(double, design->covariate_count *count);
    for (size_t i = 0; i < count; i++) {
        part->columns[i] = positions[i];
        if (part->blocks)
            part->blocks[i] = design->blocks[positions[i]];
        for (size_t c = 0; c < design->covariate_count; c++)
            part->covariates[c * count + i] =
                design->covariates[c * design->sample_count + positions[i]];
    }
    return part;
}

void design_free(Design *design) {
    if (!design)
        return;
    g_strfreev(design->stage_names);
    g_free(design->columns);
    g_free(design->blocks);
    g_free(design->covariates);
    g_free(design);
}

size_t design_stage_of(const Design *design, size_t position) {
    size_t stage = 0;
    while (position >= design->stage_starts[stage + 1])
        stage++;
    return stage;
}

void design_shuffle(const Design *design, uint64_t seed, uint64_t k, size_t *order) {
    size_t count = design->sample_count;
    Random random = random_stream(seed, k);
    for (size_t p = 0; p < count; p++)
        order[p] = p;
    random_shuffle(&random, order, count);
    if (!design->blocks)
        return;
    /* Each position takes the next sample of its own block, in the shuffled order. */
    g_autofree size_t *first = g_new0(size_t, design->block_count);
    g_autofree size_t *next = g_new(size_t, count);
    for (size_t i = count; i-- > 0;) {
        size_t block = design->blocks[order[i]];
        next[order[i]] = first[block];
        first[block] = order[i];
    }
    for (size_t p = 0; p < count; p++) {
        order[p] = first[design->blocks[p]];
        first[design->blocks[p]] = next[order[p]];
    }
}
