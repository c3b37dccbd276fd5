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
    void *memory; /* holds the vectors */
} Layout;

/* With the samples in their own order, and not filled yet. */
Layout *layout_new(const PairData *data, const Samples *samples, GError **error);
void layout_free(Layout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Layout, layout_free)
size_t layout_bytes(size_t gene_count, size_t sample_count);

void layout_shuffle(Layout *layout, uint64_t seed, uint64_t number);
/* After a change of order, each stripe must be filled again. */
void layout_fill_stripe(Layout *layout, size_t stripe);
/* The observed labelling, filled. */
Layout *layout_observed(const PairData *data, Task task, GError **error);

static inline size_t layout_stripe_count(const Layout *layout) {
    return layout->panel_count / STRIPE_PANELS;
}

static inline int32_t *layout_packed(const Layout *layout, size_t panel, int stage) {
    return layout->packed + panel * layout->packed_stride + layout->packed_starts[stage];
}

static inline Pair bundled_pair(const Layout *layout, const Bundle *bundle, size_t i) {
    return (Pair){{bundle->r[i][EARLY], bundle->r[i][LATE]},
                  {bundle->z[i][EARLY], bundle->z[i][LATE]},
                  bundle->a[i],
                  bundle->b[i],
                  layout->moments};
}

static inline Pair layout_pair(const Layout *layout, size_t a, size_t b) {
    Bundle bundle = {1, {a}, {b}};
    layout->kernel->correlate(&layout->vectors, &bundle);
    return bundled_pair(layout, &bundle, 0);
}
