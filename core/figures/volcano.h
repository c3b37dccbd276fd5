/* Which genes a volcano plot shows. One that lies under a better one adds nothing to see. */
#pragma once

#include "core/differential/differential.h"

typedef enum { HEIGHT_P, HEIGHT_STATISTIC, HEIGHT_AUTOMATIC } VolcanoHeight;

typedef struct {
    VolcanoHeight height; /* never automatic */
    size_t at_lowest_p;
    /* Of all genes, shown or not. The first two are significant. */
    size_t lower, higher, others, unjudged;
} Volcano;

/* Sets `shown` for each of `count` genes, which come best first. */
Volcano volcano_of(const TestedGene *genes, size_t count, double fdr, VolcanoHeight height,
                   bool *shown);
