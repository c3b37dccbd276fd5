#include "core/pairs/ranking.h"

#include <string.h>

#include "core/base/memory.h"

/* The grid has 2^12 steps in each doubling of the score, from 1 to 2^24. A positive double's bits
 * rise with its value, so a score's cell is its leading bits. */
enum { GRID_SHIFT = 52 - 12, GRID_CELLS = 24 << 12 };
constexpr uint64_t BITS_OF_ONE = UINT64_C(1023) << 52;

static size_t cell_of(double score) {
    uint64_t bits;
    memcpy(&bits, &score, sizeof bits);
    return MIN((bits - BITS_OF_ONE) >> GRID_SHIFT, GRID_CELLS - 1);
}

static double floor_of(size_t cell) {
    uint64_t bits = BITS_OF_ONE + ((uint64_t)cell << GRID_SHIFT);
    double score;
    memcpy(&score, &bits, sizeof score);
    return score;
}

typedef struct {
    Shortlist best;
    _Atomic uint64_t *cells; /* for each, its gains and its losses */
} Observing;

static double keep_observed(void *context, [[maybe_unused]] const Visit *visit, const Kept *kept) {
    Observing *observing = context;
    observing->cells[cell_of(kept->score) * 2 + kept->is_loss]++;
    shortlist_offer(&observing->best, kept);
    return 0;
}

static void add_level(Ranking *ranking, double level, uint64_t rank) {
    ranking->levels[ranking->level_count] = level;
    ranking->ranks[ranking->level_count++] = rank;
}

bool ranking_make_room(Ranking *ranking, size_t room, GError **error) {
    ranking->levels = try_new(double, room, error);
    ranking->ranks = try_new(uint64_t, room, error);
    ranking->controls = try_new(uint64_t, room, error);
    ranking->q = try_new(double, room, error);
    return ranking->levels && ranking->ranks && ranking->controls && ranking->q;
}

static bool set_levels(Ranking *ranking, const _Atomic uint64_t *cells, GError **error) {
    if (!ranking_make_room(ranking, ranking->stored + GRID_CELLS + 1, error))
        return false;
    for (size_t i = 0; i < ranking->stored; i++)
        add_level(ranking, ranking->pairs[i].score, i + 1);
    uint64_t listed = ranking->stored;
    for (size_t cell = GRID_CELLS; cell-- > 0;) {
        ranking->gains += cells[2 * cell];
        ranking->losses += cells[2 * cell + 1];
        if (ranking_kept(ranking) > listed) {
            listed = ranking_kept(ranking);
            add_level(ranking, floor_of(cell), listed);
        }
    }
    return true;
}

Ranking *ranking_observe(const PairData *data, const Rule *rule, size_t max_pairs, Task task,
                         GError **error) {
    g_autoptr(Ranking) ranking = g_new0(Ranking, 1);
    g_autofree _Atomic uint64_t *cells = g_new0(_Atomic uint64_t, (size_t)2 * GRID_CELLS);
    Observing observing = {.cells = cells};
    shortlist_init(&observing.best, max_pairs);
    bool ok = keep_pairs(data, nullptr, rule, (Keeper){&observing, keep_observed}, task, error) &&
              shortlist_finish(&observing.best, error);
    ranking->stored = observing.best.count;
    ranking->pairs = g_steal_pointer(&observing.best.items);
    shortlist_clear(&observing.best);
    return ok && set_levels(ranking, cells, error) ? g_steal_pointer(&ranking) : nullptr;
}

enum { QUEUE = 1023 };

/* Millions of control pairs can pass, so each worker counts them a queue at a time. */
typedef struct {
    size_t count;
    double scores[QUEUE];
} Queue;

typedef struct {
    Ranking *ranking;
    uint32_t *above; /* by cell: how many levels lie in it or higher */
    Queue *queues;   /* by worker */
    pthread_mutex_t lock;
} Counting;

static size_t first_level_reached(const Counting *counting, double score) {
    size_t cell = cell_of(score), low = counting->above[cell + 1], high = counting->above[cell];
    while (low < high) {
        size_t middle = (low + high) / 2;
        bool is_higher = counting->ranking->levels[middle] > score;
        low = is_higher ? middle + 1 : low;
        high = is_higher ? high : middle;
    }
    return low;
}

static void count_queue(Counting *counting, Queue *queue) {
    size_t levels[QUEUE], count = queue->count;
    for (size_t i = 0; i < count; i++)
        levels[i] = first_level_reached(counting, queue->scores[i] * (1 + TIE));
    pthread_mutex_lock(&counting->lock);
    for (size_t i = 0; i < count; i++)
        counting->ranking->controls[levels[i]]++;
    pthread_mutex_unlock(&counting->lock);
    queue->count = 0;
}

static double keep_control(void *context, const Visit *visit, const Kept *kept) {
    Counting *counting = context;
    Queue *queue = &counting->queues[visit->worker];
    queue->scores[queue->count++] = kept->score;
    if (queue->count == QUEUE)
        count_queue(counting, queue);
    return 0;
}

bool ranking_add_controls(Ranking *ranking, const PairData *data, const Rule *rule,
                          Shuffles shuffles, Task task, GError **error) {
    g_autofree uint32_t *above = g_new0(uint32_t, GRID_CELLS + 1);
    for (size_t i = 0; i < ranking->level_count; i++)
        above[cell_of(ranking->levels[i])]++;
    for (size_t cell = GRID_CELLS; cell-- > 0;)
        above[cell] += above[cell + 1];
    g_autofree Queue *queues = g_new0(Queue, task_threads(task));
    Counting counting = {ranking, above, queues, PTHREAD_MUTEX_INITIALIZER};
    ranking->control_shuffles += shuffles.count;
    bool ok = keep_pairs(data, &shuffles, rule, (Keeper){&counting, keep_control}, task, error);
    for (int worker = 0; worker < task_threads(task); worker++)
        count_queue(&counting, &queues[worker]);
    pthread_mutex_destroy(&counting.lock);
    return ok;
}

void ranking_finish(Ranking *ranking) {
    uint64_t controls = 1;
    for (size_t i = 0; i < ranking->level_count; i++) {
        controls += ranking->controls[i];
        ranking->q[i] = (double)controls / (double)(ranking->control_shuffles * ranking->ranks[i]);
    }
    double least = 1;
    for (size_t i = ranking->level_count; i-- > 0;)
        ranking->q[i] = least = MIN(least, ranking->q[i]);
}

void ranking_free(Ranking *ranking) {
    if (!ranking)
        return;
    g_free(ranking->pairs);
    g_free(ranking->levels);
    g_free(ranking->ranks);
    g_free(ranking->controls);
    g_free(ranking->q);
    g_free(ranking);
}

uint64_t ranking_kept(const Ranking *ranking) {
    return ranking->gains + ranking->losses;
}

uint64_t ranking_significant(const Ranking *ranking, double fdr) {
    uint64_t count = 0;
    for (size_t i = 0; i < ranking->level_count && ranking->q[i] <= fdr; i++)
        count = ranking->ranks[i];
    return count;
}

double ranking_expected(const Ranking *ranking) {
    uint64_t controls = 0;
    for (size_t i = 0; i <= ranking->level_count; i++)
        controls += ranking->controls[i];
    return (double)controls / (double)ranking->control_shuffles;
}
