#include "core/pairs/keep.h"

#include <stdlib.h>

/* Two genes that never had a value above 0 in a shuffle still give a finite score. */
constexpr double LEAST_BAR = 1e-9;
/* All cuts are worked out anew each time the wanted score has risen by this factor. */
constexpr double WORTH_RAISING = 1.05;

double rule_score(const Rule *rule, size_t a, size_t b, size_t direction, double value) {
    double bar = MAX(rule->bars[a].of[direction], rule->bars[b].of[direction]);
    double score = value / MAX(bar, LEAST_BAR);
    return score > 1 + TIE ? score : 0;
}

typedef struct {
    const Rule *rule;
    Keeper keeper;
    size_t gene_count;
    _Atomic float *cuts;
    _Atomic double *wanted; /* by slot: the score that its cuts stand for */
} Pass;

static void set_cuts(Pass *pass, size_t slot, double score) {
    const Rule *rule = pass->rule;
    pass->wanted[slot] = score;
    for (size_t gene = 0; gene < pass->gene_count; gene++)
        for (size_t d = 0; d < MAX_DIRECTIONS; d++) {
            double bar = rule->skipped[d] ? INFINITY : rule->bars[gene].of[d] * score;
            atomic_store_explicit(
                &pass->cuts[(slot * pass->gene_count + gene) * MAX_DIRECTIONS + d],
                statistic_cut(rule->statistic, d, bar), memory_order_relaxed);
        }
}

static void begin_labelling(void *context, size_t slot) {
    Pass *pass = context;
    if (pass->wanted[slot] != 1)
        set_cuts(pass, slot, 1);
}

static bool is_loss(const Statistic *statistic, const Visit *visit, size_t direction) {
    if (statistic->direction_count > 1)
        return direction == 1;
    return fabs(visit->pair.r[EARLY]) > fabs(visit->pair.r[LATE]);
}

static bool visit_pair(void *context, const Visit *visit) {
    Pass *pass = context;
    const Rule *rule = pass->rule;
    for (size_t d = 0; d < rule->statistic->direction_count; d++) {
        Kept kept = {rule_score(rule, visit->pair.a, visit->pair.b, d, visit->values[d]),
                     (uint32_t)visit->pair.a, (uint32_t)visit->pair.b, (uint8_t)d,
                     is_loss(rule->statistic, visit, d)};
        if (kept.score == 0 || rule->skipped[d])
            continue;
        double wanted = pass->keeper.keep(pass->keeper.context, visit, &kept);
        if (wanted > pass->wanted[visit->slot] * WORTH_RAISING)
            set_cuts(pass, visit->slot, wanted);
    }
    return false;
}

static void finish_labelling(void *context, size_t slot, size_t index, const Labelling *labelling) {
    const Keeper *keeper = &((Pass *)context)->keeper;
    if (keeper->finish)
        keeper->finish(keeper->context, slot, index, labelling);
}

bool keep_pairs(const PairData *data, const Shuffles *shuffles, const Rule *rule, Keeper keeper,
                Task task, GError **error) {
    size_t slots = data_slots(data, task);
    g_autofree _Atomic float *cuts =
        g_new(_Atomic float, slots * data->gene_count * MAX_DIRECTIONS);
    g_autofree _Atomic double *wanted = g_new0(_Atomic double, slots);
    Pass pass = {rule, keeper, data->gene_count, cuts, wanted};
    Walk walk = {rule->statistic, cuts, false, &pass, visit_pair, begin_labelling,
                 finish_labelling};
    return walk_pairs(data, shuffles, &walk, task, error);
}

void shortlist_init(Shortlist *list, size_t limit) {
    *list = (Shortlist){.lock = PTHREAD_MUTEX_INITIALIZER, .limit = limit};
}

void shortlist_clear(Shortlist *list) {
    pthread_mutex_destroy(&list->lock);
    g_clear_pointer(&list->items, g_free);
}

static int compare_kept(const void *left, const void *right) {
    const Kept *x = left, *y = right;
    if (x->score != y->score)
        return x->score > y->score ? -1 : 1;
    if (x->a != y->a)
        return x->a < y->a ? -1 : 1;
    return x->b != y->b ? (x->b < y->b ? -1 : 1) : x->direction - y->direction;
}

static void prune(Shortlist *list) {
    if (list->count > 0)
        qsort(list->items, list->count, sizeof(Kept), compare_kept);
    if (list->count >= list->limit) {
        list->count = list->limit;
        list->threshold = list->items[list->limit - 1].score;
    }
}

static void make_room(Shortlist *list) {
    size_t most = list->limit + list->limit / 2 + 16;
    if (list->room == most) {
        prune(list);
        return;
    }
    size_t room = MIN(2 * list->room + 1024, most);
    Kept *items = g_try_renew(Kept, list->items, room);
    list->out_of_memory = !items;
    if (items) {
        list->items = items;
        list->room = room;
    }
}

void shortlist_offer(Shortlist *list, const Kept *kept) {
    if (kept->score < list->threshold)
        return;
    pthread_mutex_lock(&list->lock);
    if (list->count == list->room && !list->out_of_memory)
        make_room(list);
    if (list->count < list->room)
        list->items[list->count++] = *kept;
    pthread_mutex_unlock(&list->lock);
}

bool shortlist_finish(Shortlist *list, GError **error) {
    if (list->out_of_memory)
        return fail(error, ERROR_NO_MEMORY,
                    "There is not enough memory for %zu pairs. Lower max_pairs.", list->limit);
    prune(list);
    return true;
}
