#include "core/pairs/walk.h"

#include <string.h>

enum { MAX_SLOTS = 64, SLOT_BUDGET = 64 << 20 };
/* Pairs times samples that make the start of a thread worth its cost. */
constexpr double WORK_PER_THREAD = 2e9;
/* Beyond any cut that matters, and still finite when a screen multiplies it. */
constexpr double MAX_CUT = 1e18;

size_t walk_slots(size_t gene_count, size_t sample_count, int threads) {
    double work = (double)pair_count(gene_count) * (double)(sample_count + 64);
    size_t wanted = (size_t)MIN(WORK_PER_THREAD * threads / work, MAX_SLOTS);
    size_t affordable = SLOT_BUDGET / labelling_bytes(gene_count, sample_count);
    return MAX(MIN(wanted, affordable), 1);
}

float statistic_cut(const Statistic *statistic, size_t direction, double bar) {
    double cut = statistic->cut ? statistic->cut(statistic, direction, bar) : bar;
    if (statistic->screen == SCREEN_RATIO)
        cut = squared_slope(cut, statistic->constants[direction]);
    return (float)(MIN(cut, MAX_CUT) * (1 - 1e-4));
}

typedef struct {
    const Walk *walk;
    size_t gene_count, stripe_count;
    size_t slot_count; /* in use */
    Labelling *labellings[MAX_SLOTS];
} Batch;

/* One stripe of columns, on its way down the panels of rows. */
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

static void sweep_stripe(void *context, size_t index, int worker) {
    const Batch *batch = context;
    const Walk *walk = batch->walk;
    /* The longest stripes go first, so that the threads end together. */
    size_t slot = index % batch->slot_count;
    size_t stripe = batch->stripe_count - 1 - index / batch->slot_count;
    const Labelling *labelling = batch->labellings[slot];
    const Kernel *kernel = labelling->kernel;
    Sweep sweep = {.tile.lower_cut = walk->lower_cut,
                   .walk = walk,
                   .labelling = labelling,
                   .slot = slot,
                   .worker = worker,
                   .first_column = stripe * STRIPE,
                   .column_count = MIN(STRIPE, batch->gene_count - stripe * STRIPE),
                   .cuts = walk->cuts + slot * batch->gene_count * MAX_DIRECTIONS};
    Tile *tile = &sweep.tile;
    int32_t *columns[STAGES];
    for (int stage = 0; stage < STAGES; stage++) {
        tile->constants[stage] = (float)walk->statistic->constants[stage];
        columns[stage] = g_aligned_alloc(kernel->packed_rows(labelling->quads[stage]),
                                         STRIPE * sizeof(int32_t), CACHE_LINE);
        for (size_t place = 0; place < STRIPE_PANELS; place++)
            kernel->place(labelling_packed(labelling, stripe * STRIPE_PANELS + place, stage),
                          labelling->quads[stage], place, columns[stage]);
    }
    memcpy(tile->columns, labelling->traits + stripe * STRIPE_PANELS, sizeof tile->columns);
    for (size_t column = 0; column < sweep.column_count; column++) {
        load_column_cuts(&sweep, column);
        const Traits *traits = &tile->columns[column / PANEL];
        for (int stage = 0; stage < STAGES; stage++)
            tile->widest_margin[stage] =
                MAX(tile->widest_margin[stage], traits->margin[stage][column % PANEL]);
    }
    for (size_t column = sweep.column_count; column < STRIPE; column++)
        tile->column_cuts[0][column] = tile->column_cuts[1][column] = MAX_CUT;

    size_t end = sweep.first_column + sweep.column_count;
    for (size_t panel = 0; panel * PANEL < end; panel++) {
        sweep.first_row = panel * PANEL;
        size_t row_count = MIN(PANEL, end - sweep.first_row);
        for (size_t row = 0; row < row_count; row++)
            load_row_cuts(&sweep, row);
        tile->rows = &labelling->traits[panel];
        for (int stage = 0; stage < STAGES; stage++)
            kernel->multiply(labelling_packed(labelling, panel, stage), columns[stage],
                             labelling->quads[stage], tile->products[stage]);
        if (!kernel->screen(walk->statistic->screen, tile, 0, row_count))
            continue;
        for (size_t row = 0; row < row_count; row++)
            if (tile->survivors[row])
                take_survivors(&sweep, row);
    }
    visit_bundle(&sweep);
    for (int stage = 0; stage < STAGES; stage++)
        g_aligned_free(columns[stage]);
}

static void fill_stripe(void *context, size_t index, [[maybe_unused]] int worker) {
    const Batch *batch = context;
    labelling_fill_stripe(batch->labellings[index / batch->stripe_count],
                          index % batch->stripe_count);
}

static bool walk_batch(Batch *batch, size_t first_index, Task task, GError **error) {
    const Walk *walk = batch->walk;
    size_t steps = batch->slot_count * batch->stripe_count;
    for (size_t slot = 0; slot < batch->slot_count; slot++)
        walk->begin(walk->context, slot);
    if (!parallel_for(task_part(task, 0, 0), steps, fill_stripe, batch, error) ||
        !parallel_for(task, steps, sweep_stripe, batch, error))
        return false;
    for (size_t slot = 0; walk->finish && slot < batch->slot_count; slot++)
        walk->finish(walk->context, slot, first_index + slot, batch->labellings[slot]);
    return true;
}

bool walk_pairs(const PairData *data, const Shuffles *shuffles, const Walk *walk, Task task,
                GError **error) {
    size_t count = shuffles ? shuffles->count : 1, slots = MIN(data_slots(data, task), count);
    Batch batch = {walk, data->gene_count, (data->gene_count + STRIPE - 1) / STRIPE};
    bool ok = true;
    for (size_t slot = 0; ok && slot < slots; slot++) {
        batch.labellings[slot] =
            labelling_new(data, shuffles ? &data->pool : &data->observed, error);
        ok = batch.labellings[slot];
    }
    for (size_t done = 0; ok && done < count; done += batch.slot_count) {
        batch.slot_count = MIN(slots, count - done);
        for (size_t slot = 0; shuffles && slot < batch.slot_count; slot++)
            labelling_shuffle(batch.labellings[slot], shuffles->seed,
                              shuffles->first + done + slot);
        double from = (double)done / (double)count;
        double to = (double)(done + batch.slot_count) / (double)count;
        ok = walk_batch(&batch, done, task_part(task, from, to), error);
    }
    for (size_t slot = 0; slot < slots; slot++)
        labelling_free(batch.labellings[slot]);
    return ok;
}
