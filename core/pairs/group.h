/* A few labellings, in the forms that a kernel multiplies.
 *
 * Two labellings divide the samples into four cells, and three into eight. Every stage of each is a
 * union of cells, so one product over all samples, taken cell by cell, serves them all. A cell is
 * cut into parts that are short enough for 16-bit sums. Each part is rounded in its own unit, so an
 * outlier blunts only its own part. */
#pragma once

#include "core/pairs/labelling.h"

typedef struct {
    size_t first, count;    /* in the group's order of the samples */
    size_t first_row, rows; /* in a packed panel */
    uint8_t stages[MAX_GROUP];
    bool opens[MAX_GROUP]; /* it is the first part of that stage */
} Part;

typedef struct {
    const Kernel *kernel;
    const Multiplier *multiplier;
    size_t capacity, count;
    Labelling *members[MAX_GROUP];

    size_t *order; /* where each sample stands in a gene's values */
    Part *parts;
    size_t part_count, row_count;

    Traits *traits;            /* by stripe and member */
    int16_t (*scales)[STRIPE]; /* by stripe, part and member */
    int32_t *packed;           /* by panel and row */
    void *memory;              /* holds those two */
} Group;

/* How many shuffles of Pearson's correlation are best taken together. */
size_t group_capacity(const Kernel *kernel, size_t smaller_stage);
Group *group_new(const PairData *data, const Samples *samples, size_t capacity, GError **error);
void group_free(Group *group);

/* Takes the first `count` members as they are labelled now. Each stripe must then be filled. */
void group_divide(Group *group, size_t count);
void group_fill_stripe(Group *group, size_t stripe);

/* The stripe as columns. Free it with g_aligned_free. */
int32_t *group_place(const Group *group, size_t stripe);
/* Sets the rows' traits and `r` in the tile of each member. */
void group_multiply(const Group *group, size_t panel, size_t stripe, const int32_t *columns,
                    Tile *const tiles[]);

static inline Traits *group_traits(const Group *group, size_t stripe, size_t member) {
    return &group->traits[stripe * group->count + member];
}

static inline int16_t *group_scales(const Group *group, size_t stripe, size_t part, size_t member) {
    return group->scales[(stripe * group->part_count + part) * group->count + member];
}

static inline int32_t *group_packed(const Group *group, size_t panel, const Part *part) {
    return group->packed + (panel * group->row_count + part->first_row) * PANEL;
}
