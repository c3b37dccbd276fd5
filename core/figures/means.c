#include "core/figures/means.h"

#include <math.h>

void stage_means_add(StageMeans *means, const Design *design, const double *values) {
    for (size_t k = 0; k < design->stage_count; k++)
        for (size_t p = design->stage_starts[k]; p < design->stage_starts[k + 1]; p++)
            if (!isnan(values[p])) {
                means->sums[k] += values[p];
                means->counts[k]++;
            }
}

double stage_mean(const StageMeans *means, size_t stage) {
    return means->counts[stage] ? means->sums[stage] / (double)means->counts[stage] : NAN;
}
