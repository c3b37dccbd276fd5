/* All genes under one labelling of the samples, in the forms that a kernel reads. */
#pragma once

#include "core/pairs/data.h"
#include "core/pairs/statistic.h"

typedef struct {
    const Kernel *kernel;
    const Samples *samples;
    size_t *order;     /* the sample at each position */
    uint8_t *is_early; /* by sample */

    size_t panel_count; /* a whole number of stripes */
    size_t quads[STAGES];
    size_t packed_starts[STAGES], packed_stride; /* in words, within a panel's share of `packed` */

    Vectors vectors;
    Moments *moments;
    Traits *traits;
    int32_t *packed;
    void *memory; /* holds the vectors and `packed` */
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

static inline size_t labelling_stripe_count(const Labelling *labelling) {
    return labelling->panel_count / STRIPE_PANELS;
}

static inline int32_t *labelling_packed(const Labelling *labelling, size_t panel, int stage) {
    return labelling->packed + panel * labelling->packed_stride + labelling->packed_starts[stage];
}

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
