#include "core/pairs/walk.h"

enum { MAX_SLOTS = 64, SLOT_BUDGET = 64 << 20 };
/* Pairs times samples that make the start of a thread worth its cost. */
constexpr double WORK_PER_THREAD = 2e9;
/* Beyond any cut that matters, and still finite when a screen multiplies it. */
constexpr double MAX_CUT = 1e18;

size_t walk_slots(size_t gene_count, size_t sample_count, size_t capacity, int threads) {
    double work = (double)pair_count(gene_count) * (double)(sample_count + 64);
    size_t wanted = (size_t)MIN(WORK_PER_THREAD * threads / work, MAX_SLOTS);
    size_t affordable = SLOT_BUDGET / labelling_bytes(gene_count, sample_count);
    return MAX(MIN(wanted, affordable) / capacity, 1) * capacity;
}

/* Ranks change with the labels, so the shuffles of Spearman's correlation share nothing. */
static size_t capacity_for(const PairData *data) {
    return data->pool.values
               ? group_capacity(data->kernel, MIN(data->sizes[EARLY], data->sizes[LATE]))
               : 1;
}

size_t data_slots(const PairData *data, Task task) {
    return walk_slots(data->gene_count, data->observed.design->sample_count, capacity_for(data),
                      task_threads(task));
}

float statistic_cut(const Statistic *statistic, size_t direction, double bar) {
    double cut = statistic->cut ? statistic->cut(statistic, direction, bar) : bar;
    if (statistic->screen == SCREEN_RATIO)
        cut = tanh(cut * statistic->constants[direction]);
    return (float)(MIN(cut, MAX_CUT) * (1 - 1e-4));
}

typedef struct {
    const Walk *walk;
    size_t gene_count, stripe_count;
    size_t capacity;    /* of each group */
    size_t group_count; /* in use */
    Group *groups[MAX_SLOTS];
} Batch;

/* One stripe of columns, in one labelling, on its way down the panels of rows. */
typedef struct {
    Tile tile;
    Bundle bundle;
    const Walk *walk;
    const Labelling *labelling;
    size_t slot, first_row, first_column, column_count;
    int worker;
    _Atomic float *cuts; /* the slot's */
} Sweep;

static void load_cuts(const Sweep *sweep, size_t gene, float *gain_or_only, float *loss) {
    _Atomic float *own = sweep->cuts + gene * MAX_DIRECTIONS;
    *gain_or_only = atomic_load_explicit(own, memory_order_relaxed);
    *loss = atomic_load_explicit(own + 1, memory_order_relaxed);
}

static void load_row_cuts(Sweep *sweep, size_t row) {
    Tile *tile = &sweep->tile;
    load_cuts(sweep, sweep->first_row + row, &tile->row_cuts[0][row], &tile->row_cuts[1][row]);
}

static void load_column_cuts(Sweep *sweep, size_t column) {
    Tile *tile = &sweep->tile;
    load_cuts(sweep, sweep->first_column + column, &tile->column_cuts[0][column],
              &tile->column_cuts[1][column]);
    tile->has_levels = false;
}

static uint64_t lowest_bits(size_t count) {
    return count < STRIPE ? (UINT64_C(1) << count) - 1 : UINT64_MAX;
}

/* Returns whether a cut was raised. */
static bool visit_bundle(Sweep *sweep) {
    const Walk *walk = sweep->walk;
    const Labelling *labelling = sweep->labelling;
    bool raised = false;
    labelling->kernel->correlate(&labelling->vectors, &sweep->bundle);
    for (size_t i = 0; i < sweep->bundle.count; i++) {
        Visit visit = {sweep->slot, sweep->worker, bundled_pair(labelling, &sweep->bundle, i)};
        walk->statistic->measure(walk->statistic, &visit.pair, visit.values);
        if (!walk->visit(walk->context, &visit))
            continue;
        raised = true;
        if (visit.pair.a >= sweep->first_row)
            load_row_cuts(sweep, visit.pair.a - sweep->first_row);
        load_column_cuts(sweep, visit.pair.b - sweep->first_column);
    }
    sweep->bundle.count = 0;
    return raised;
}

/* A bundle that is not full waits for the next tile's survivors. */
static void take_survivors(Sweep *sweep, size_t row) {
    Bundle *bundle = &sweep->bundle;
    size_t gene = sweep->first_row + row;
    uint64_t left = sweep->tile.survivors[row] & lowest_bits(sweep->column_count);
    if (gene >= sweep->first_column)
        left &= ~lowest_bits(gene - sweep->first_column + 1);

    const Vectors *vectors = &sweep->labelling->vectors;
    if (left)
        prefetch(vectors->values + gene * vectors->stride,
                 MIN(vectors->stride, 128) * sizeof(double));
    while (left) {
        bundle->a[bundle->count] = gene;
        bundle->b[bundle->count++] = sweep->first_column + (size_t)__builtin_ctzll(left);
        left &= left - 1;
        if (bundle->count == BUNDLE && visit_bundle(sweep) && left) {
            sweep->labelling->kernel->screen(sweep->walk->statistic->screen, &sweep->tile, row,
                                             row + 1);
            left &= sweep->tile.survivors[row];
        }
    }
}

static void prepare_columns(Sweep *sweep) {
    Tile *tile = &sweep->tile;
    const Statistic *statistic = sweep->walk->statistic;
    for (int stage = 0; stage < STAGES; stage++) {
        tile->constants[stage] = (float)statistic->constants[stage];
        for (size_t place = 0; place < STRIPE_PANELS; place++)
            tile->widest_margin[stage] =
                MAX(tile->widest_margin[stage], tile->columns->widest_margin[stage][place]);
    }
    for (size_t column = 0; column < sweep->column_count; column++)
        load_column_cuts(sweep, column);
    tile->sifts = statistic->screen == SCREEN_RATIO;
    for (size_t d = 0; d < MAX_DIRECTIONS; d++) {
        double sum = 0;
        for (size_t column = 0; column < sweep->column_count; column++)
            sum += tile->column_cuts[d][column];
        tile->sifts = tile->sifts && sieve_fit(&tile->sieves[d], statistic->constants[d],
                                               sum / (double)sweep->column_count);
        for (size_t column = sweep->column_count; column < STRIPE; column++)
            tile->column_cuts[d][column] = 1;
    }
}

static void screen_panel(Sweep *sweep, size_t panel) {
    sweep->first_row = panel * PANEL;
    size_t row_count = MIN(PANEL, sweep->first_column + sweep->column_count - sweep->first_row);
    for (size_t row = 0; row < row_count; row++)
        load_row_cuts(sweep, row);
    uint32_t rows = sweep->labelling->kernel->screen(sweep->walk->statistic->screen, &sweep->tile,
                                                     0, row_count);
    for (; rows; rows &= rows - 1)
        take_survivors(sweep, (size_t)__builtin_ctz(rows));
}

static void sweep_stripe(void *context, size_t index, int worker) {
    const Batch *batch = context;
    const Walk *walk = batch->walk;
    /* The longest stripes go first, so that the threads end together. */
    size_t stripe = batch->stripe_count - 1 - index / batch->group_count;
    const Group *group = batch->groups[index % batch->group_count];
    size_t first = stripe * STRIPE, end = MIN(first + STRIPE, batch->gene_count);
    Sweep sweeps[MAX_GROUP];
    Tile *tiles[MAX_GROUP];
    for (size_t member = 0; member < group->count; member++) {
        size_t slot = index % batch->group_count * batch->capacity + member;
        sweeps[member] = (Sweep){
            .tile = {.columns = group_traits(group, stripe, member), .lower_cut = walk->lower_cut},
            .walk = walk,
            .labelling = group->members[member],
            .slot = slot,
            .worker = worker,
            .first_column = first,
            .column_count = end - first,
            .cuts = walk->cuts + slot * batch->gene_count * MAX_DIRECTIONS};
        tiles[member] = &sweeps[member].tile;
        prepare_columns(&sweeps[member]);
    }
    int32_t *columns = group_place(group, stripe);
    for (size_t panel = 0; panel * PANEL < end; panel++) {
        for (size_t member = 0; member < group->count; member++)
            prefetch(sweeps[member].cuts + panel * PANEL * MAX_DIRECTIONS,
                     sizeof(float[PANEL][MAX_DIRECTIONS]) + CACHE_LINE);
        group_multiply(group, panel, stripe, columns, tiles);
        for (size_t member = 0; member < group->count; member++)
            screen_panel(&sweeps[member], panel);
    }
    for (size_t member = 0; member < group->count; member++)
        visit_bundle(&sweeps[member]);
    g_aligned_free(columns);
}

static void fill_stripe(void *context, size_t index, [[maybe_unused]] int worker) {
    const Batch *batch = context;
    group_fill_stripe(batch->groups[index / batch->stripe_count], index % batch->stripe_count);
}

static Labelling *labelling_in(const Batch *batch, size_t slot) {
    return batch->groups[slot / batch->capacity]->members[slot % batch->capacity];
}

static bool walk_batch(Batch *batch, size_t first_index, size_t count, Task task, GError **error) {
    const Walk *walk = batch->walk;
    batch->group_count = 0;
    for (size_t slot = 0; slot < count; slot += batch->capacity)
        group_divide(batch->groups[batch->group_count++], MIN(batch->capacity, count - slot));
    size_t steps = batch->group_count * batch->stripe_count;
    for (size_t slot = 0; slot < count; slot++)
        walk->begin(walk->context, slot);
    if (!parallel_for(task_part(task, 0, 0), steps, fill_stripe, batch, error) ||
        !parallel_for(task, steps, sweep_stripe, batch, error))
        return false;
    for (size_t slot = 0; walk->finish && slot < count; slot++)
        walk->finish(walk->context, slot, first_index + slot, labelling_in(batch, slot));
    return true;
}

bool walk_pairs(const PairData *data, const Shuffles *shuffles, const Walk *walk, Task task,
                GError **error) {
    size_t count = shuffles ? shuffles->count : 1, slots = MIN(data_slots(data, task), count);
    Batch batch = {walk, data->gene_count, (data->gene_count + STRIPE - 1) / STRIPE,
                   capacity_for(data)};
    bool ok = true;
    for (size_t g = 0; ok && g * batch.capacity < slots; g++) {
        batch.groups[g] = group_new(data, shuffles ? &data->pool : &data->observed,
                                    MIN(batch.capacity, slots - g * batch.capacity), error);
        ok = batch.groups[g];
    }
    for (size_t done = 0; ok && done < count; done += slots) {
        size_t taken = MIN(slots, count - done);
        for (size_t slot = 0; shuffles && slot < taken; slot++)
            labelling_shuffle(labelling_in(&batch, slot), shuffles->seed,
                              shuffles->first + done + slot);
        Task part =
            task_part(task, (double)done / (double)count, (double)(done + taken) / (double)count);
        ok = walk_batch(&batch, done, taken, part, error);
    }
    for (size_t g = 0; g < slots; g++)
        group_free(batch.groups[g]);
    return ok;
}
