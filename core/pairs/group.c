#include "core/pairs/group.h"

#include "core/base/memory.h"

size_t group_capacity(const Kernel *kernel, size_t smaller_stage) {
    size_t capacity = 1;
    while (capacity < MAX_GROUP && smaller_stage >= kernel->shares_from[capacity - 1])
        capacity++;
    return capacity;
}

Group *group_new(const PairData *data, const Samples *samples, size_t capacity, GError **error) {
    const Kernel *kernel = data->kernel;
    const size_t *sizes = samples->design->stage_sizes;
    const Multiplier *multiplier =
        MAX(sizes[EARLY], sizes[LATE]) < FLOATS_FROM ? &kernel->bytes : &kernel->floats;
    size_t sample_count = samples->design->sample_count;
    size_t stripes = (data->gene_count + STRIPE - 1) / STRIPE;
    size_t most_parts = ((size_t)1 << capacity) + sample_count / multiplier->most_samples;
    size_t scales = stripes * most_parts * capacity * sizeof(int16_t[STRIPE]);
    size_t words =
        stripes * STRIPE * most_parts * multiplier->packed_rows(multiplier->most_samples);
    Group *group = g_new(Group, 1);
    *group = (Group){.kernel = kernel,
                     .multiplier = multiplier,
                     .capacity = capacity,
                     .order = g_new(size_t, sample_count),
                     .parts = g_new(Part, most_parts),
                     .traits = g_new0(Traits, stripes * capacity),
                     .memory = try_new(char, scales + words * sizeof(int32_t) + CACHE_LINE, error)};
    bool ok = group->memory;
    for (size_t member = 0; ok && member < capacity; member++) {
        group->members[member] = labelling_new(data, samples, error);
        ok = group->members[member];
    }
    if (!ok) {
        group_free(group);
        return nullptr;
    }
    group->scales = cache_aligned(group->memory);
    group->packed = (int32_t *)((char *)group->scales + scales);
    return group;
}

void group_free(Group *group) {
    if (!group)
        return;
    for (size_t member = 0; member < group->capacity; member++)
        labelling_free(group->members[member]);
    g_free(group->order);
    g_free(group->parts);
    g_free(group->traits);
    g_free(group->memory);
    g_free(group);
}

/* Lists the samples that are late in the members whose bits are set in `cell`. A labelling alone is
 * packed from its own vectors, and several from the values that they share. */
static size_t list_cell(const Group *group, size_t cell, size_t *order) {
    const Labelling *first = group->members[0];
    const Design *design = first->samples->design;
    size_t count = 0;
    if (group->count == 1) {
        for (; count < design->stage_sizes[cell]; count++)
            order[count] = first->vectors.starts[cell] + count;
        return count;
    }
    for (size_t sample = 0; sample < design->sample_count; sample++) {
        size_t own = 0;
        for (size_t member = 0; member < group->count; member++)
            own |= (size_t)!group->members[member]->is_early[sample] << member;
        if (own == cell)
            order[count++] = sample;
    }
    return count;
}

void group_divide(Group *group, size_t count) {
    const Multiplier *multiplier = group->multiplier;
    bool opened[MAX_GROUP][STAGES] = {};
    group->count = count;
    group->part_count = group->row_count = 0;
    for (size_t cell = 0, first = 0; cell < (size_t)1 << count; cell++) {
        size_t left = list_cell(group, cell, group->order + first);
        for (size_t parts = (left + multiplier->most_samples - 1) / multiplier->most_samples;
             parts > 0; parts--) {
            /* Of even sizes, but in whole words. */
            size_t size = MIN(((left + parts - 1) / parts + 3) / 4 * 4, left);
            Part *part = &group->parts[group->part_count++];
            *part = (Part){first, size, group->row_count, multiplier->packed_rows(size)};
            for (size_t member = 0; member < count; member++) {
                part->stages[member] = cell >> member & 1;
                part->opens[member] = !opened[member][part->stages[member]];
                opened[member][part->stages[member]] = true;
            }
            group->row_count += part->rows;
            first += size;
            left -= size;
        }
    }
}

int32_t *group_place(const Group *group, size_t stripe) {
    int32_t *columns = g_aligned_alloc(group->row_count, sizeof(int32_t[STRIPE]), CACHE_LINE);
    for (const Part *part = group->parts; part < group->parts + group->part_count; part++)
        for (size_t place = 0; place < STRIPE_PANELS; place++)
            group->multiplier->place(group_packed(group, stripe * STRIPE_PANELS + place, part),
                                     part->rows, place, columns + part->first_row * STRIPE);
    return columns;
}

void group_multiply(const Group *group, size_t panel, size_t stripe, const int32_t *columns,
                    Tile *const tiles[]) {
    size_t row_stripe = panel / STRIPE_PANELS, first_row = panel % STRIPE_PANELS * PANEL;
    for (size_t member = 0; member < group->count; member++) {
        tiles[member]->rows = group_traits(group, row_stripe, member);
        tiles[member]->first_row = first_row;
        /* The next stripe's, a share with each panel. */
        size_t next = MIN(row_stripe + 1, stripe), share = sizeof(Traits) / STRIPE_PANELS;
        prefetch((const char *)group_traits(group, next, member) + panel % STRIPE_PANELS * share,
                 share);
    }
    for (size_t p = 0; p < group->part_count; p++) {
        const Part *part = &group->parts[p];
        alignas(CACHE_LINE) int16_t products[PANEL][STRIPE];
        group->multiplier->multiply(group_packed(group, panel, part),
                                    columns + part->first_row * STRIPE, part->rows, products);
        for (size_t member = 0; member < group->count; member++) {
            Tile *tile = tiles[member];
            size_t stage = part->stages[member];
            group->kernel->deposit(
                products,
                &(Deposit){tile->r[stage], group_scales(group, row_stripe, p, member) + first_row,
                           group_scales(group, stripe, p, member),
                           part->opens[member] ? tile->rows->mean[stage] + first_row : nullptr,
                           tile->columns->mean[stage]});
        }
    }
}
