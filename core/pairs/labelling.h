/* All genes under one labelling of the samples, as exact vectors. */
#pragma once

#include "core/pairs/data.h"
#include "core/pairs/statistic.h"

typedef struct {
    const Kernel *kernel;
    const Samples *samples;
    size_t *order;     /* the sample at each position */
    uint8_t *is_early; /* by sample */

    size_t stripe_count;
    Vectors vectors;
    Moments *moments;
    void *memory; /* holds the vectors */
} Labelling;

/* With the samples in their own order, and not filled yet. */
Labelling *labelling_new(const PairData *data, const Samples *samples, GError **error);
void labelling_free(Labelling *labelling);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Labelling, labelling_free)
size_t labelling_bytes(size_t gene_count, size_t sample_count);

void labelling_shuffle(Labelling *labelling, uint64_t seed, uint64_t number);
/* After a change of order, each stripe must be filled again. */
void labelling_fill_stripe(Labelling *labelling, size_t stripe);
/* The observed labelling, filled. */
Labelling *labelling_observed(const PairData *data, Task task, GError **error);

static inline Pair bundled_pair(const Labelling *labelling, const Bundle *bundle, size_t i) {
    return (Pair){{bundle->r[i][EARLY], bundle->r[i][LATE]},
                  {bundle->z[i][EARLY], bundle->z[i][LATE]},
                  bundle->a[i],
                  bundle->b[i],
                  labelling->moments};
}

static inline Pair labelling_pair(const Labelling *labelling, size_t a, size_t b) {
    Bundle bundle = {1, {a}, {b}};
    labelling->kernel->correlate(&labelling->vectors, &bundle);
    return bundled_pair(labelling, &bundle, 0);
}
