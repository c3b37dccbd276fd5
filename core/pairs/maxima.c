#include "core/pairs/maxima.h"

#include "core/base/memory.h"

size_t maxima_depth(double alpha, size_t permutations, GError **error) {
    size_t depth = (size_t)(alpha * (double)(permutations + 1) + 1e-9);
    if (depth == 0)
        fail_field(error, "permutations",
                   "%zu permutations are too few for alpha = %g: no pair could pass. Use at least "
                   "%.0f, or a higher alpha.",
                   permutations, alpha, ceil(1 / alpha - 1e-9) - 1);
    return MIN(depth, permutations);
}

Maxima *maxima_new(size_t gene_count, size_t depth, GError **error) {
    double *heaps = try_new(double, gene_count * MAX_DIRECTIONS * depth, error);
    Maxima maxima = {gene_count, 0, depth, heaps};
    return heaps ? g_memdup2(&maxima, sizeof maxima) : nullptr;
}

void maxima_free(Maxima *maxima) {
    if (maxima)
        g_free(maxima->heaps);
    g_free(maxima);
}

static double *heap_of(const Maxima *maxima, size_t gene, size_t direction) {
    return maxima->heaps + (gene * MAX_DIRECTIONS + direction) * maxima->depth;
}

static void offer(double *heap, size_t depth, double value) {
    if (value <= heap[0])
        return;
    size_t place = 0;
    for (size_t child = 1; child < depth; place = child, child = 2 * child + 1) {
        child += child + 1 < depth && heap[child + 1] < heap[child];
        if (heap[child] >= value)
            break;
        heap[place] = heap[child];
    }
    heap[place] = value;
}

/* A pair matters only if it beats both a gene's bar so far and its best in this shuffle. These
 * arrays are by slot, gene and direction; `bars` and `bar_cuts` are one slot long. */
typedef struct {
    Maxima *maxima;
    const Statistic *statistic;
    size_t width;
    double *bars;
    float *bar_cuts;
    _Atomic double *best;
    _Atomic float *cuts;
} Pass;

static void take_bar(Pass *pass, size_t i) {
    pass->bars[i] = pass->maxima->heaps[i * pass->maxima->depth];
    pass->bar_cuts[i] = statistic_cut(pass->statistic, i % MAX_DIRECTIONS, pass->bars[i]);
}

static void begin_shuffle(void *context, size_t slot) {
    Pass *pass = context;
    _Atomic double *best = pass->best + slot * pass->width;
    _Atomic float *cuts = pass->cuts + slot * pass->width;
    for (size_t i = 0; i < pass->width; i++) {
        atomic_store_explicit(&best[i], pass->bars[i], memory_order_relaxed);
        atomic_store_explicit(&cuts[i], pass->bar_cuts[i], memory_order_relaxed);
    }
}

static bool raise_best(Pass *pass, size_t slot, size_t gene, size_t direction, double value) {
    size_t i = slot * pass->width + gene * MAX_DIRECTIONS + direction;
    double known = atomic_load_explicit(&pass->best[i], memory_order_relaxed);
    while (value > known)
        if (atomic_compare_exchange_weak(&pass->best[i], &known, value)) {
            /* A race may leave the lower of two cuts, which is safe. */
            atomic_store_explicit(&pass->cuts[i], statistic_cut(pass->statistic, direction, value),
                                  memory_order_relaxed);
            return true;
        }
    return false;
}

static bool visit_pair(void *context, const Visit *visit) {
    Pass *pass = context;
    bool raised = false;
    for (size_t d = 0; d < pass->statistic->direction_count; d++) {
        raised |= raise_best(pass, visit->slot, visit->pair.a, d, visit->values[d]);
        raised |= raise_best(pass, visit->slot, visit->pair.b, d, visit->values[d]);
    }
    return raised;
}

static void finish_shuffle(void *context, size_t slot, [[maybe_unused]] size_t index,
                           [[maybe_unused]] const Labelling *labelling) {
    Pass *pass = context;
    Maxima *maxima = pass->maxima;
    for (size_t i = 0; i < pass->width; i++) {
        double best = pass->best[slot * pass->width + i];
        if (best > pass->bars[i]) {
            offer(maxima->heaps + i * maxima->depth, maxima->depth, best);
            take_bar(pass, i);
        }
    }
    maxima->shuffle_count++;
}

bool maxima_add_shuffles(Maxima *maxima, const PairData *data, const Statistic *statistic,
                         Shuffles shuffles, Task task, GError **error) {
    size_t width = data->gene_count * MAX_DIRECTIONS, room = width * data_slots(data, task);
    g_autofree double *bars = g_new(double, width);
    g_autofree float *bar_cuts = g_new(float, width);
    g_autofree _Atomic double *best = g_new(_Atomic double, room);
    g_autofree _Atomic float *cuts = g_new(_Atomic float, room);
    Pass pass = {maxima, statistic, width, bars, bar_cuts, best, cuts};
    for (size_t i = 0; i < width; i++)
        take_bar(&pass, i);
    Walk walk = {statistic, cuts, true, &pass, visit_pair, begin_shuffle, finish_shuffle};
    return walk_pairs(data, &shuffles, &walk, task, error);
}

void maxima_offer(Maxima *maxima, size_t heap, const double *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        offer(maxima->heaps + heap * maxima->depth, maxima->depth, values[i]);
}

void maxima_merge(Maxima *maxima, const Maxima *other) {
    for (size_t heap = 0; heap < maxima->gene_count * MAX_DIRECTIONS; heap++)
        maxima_offer(maxima, heap, other->heaps + heap * other->depth, other->depth);
    maxima->shuffle_count += other->shuffle_count;
}

double maxima_bar(const Maxima *maxima, size_t gene, size_t direction) {
    return heap_of(maxima, gene, direction)[0];
}

double maxima_p(const Maxima *maxima, size_t gene, size_t direction, double value) {
    const double *heap = heap_of(maxima, gene, direction);
    size_t count = 1;
    for (size_t i = 0; i < maxima->depth; i++)
        count += heap[i] >= value * (1 - TIE);
    return (double)count / (double)(maxima->shuffle_count + 1);
}
