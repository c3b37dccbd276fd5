#include "core/figures/progression.h"

#include "core/base/random.h"
#include "core/sets/overlap.h"
#include "core/sig/progression.h"
#include "core/sig/sig.h"

/* Ends the search where hardly any pair shares a set. */
enum { MOST_DRAWS = 100 * MOST_SCORED };

/* By symbol, a GArray of the numbers of its sets, rising. */
static GPtrArray *sets_by_symbol(const Annotation *annotation) {
    GPtrArray *sets = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (size_t symbol = 0; symbol < annotation->symbol_count; symbol++)
        g_ptr_array_add(sets, g_array_new(false, false, sizeof(uint32_t)));
    for (uint32_t set = 0; set < annotation->set_count; set++)
        for (size_t i = 0; i < annotation->sets[set].size; i++)
            g_array_append_val(sets->pdata[annotation->sets[set].members[i]], set);
    return sets;
}

static bool share_a_set(const Annotation *annotation, const GPtrArray *sets, Item pair) {
    const GArray *a = sets->pdata[annotation->symbol_of[pair.a]];
    const GArray *b = sets->pdata[annotation->symbol_of[pair.b]];
    for (size_t i = 0, j = 0; i < a->len && j < b->len;) {
        uint32_t first = g_array_index(a, uint32_t, i), second = g_array_index(b, uint32_t, j);
        if (first == second)
            return true;
        i += first < second;
        j += second < first;
    }
    return false;
}

typedef struct {
    const Comparison *comparison;
    const GArray *pairs;
    ScoredGroup *group;
} Scoring;

static void score_pair(void *context, size_t i, [[maybe_unused]] int worker) {
    const Scoring *scoring = context;
    const Rule *rule = scoring->comparison->rule;
    ScoredGroup *group = scoring->group;
    Item item = g_array_index(scoring->pairs, Item, i * group->total / group->scored);
    Pair pair = labelling_pair(scoring->comparison->labelling, item.a, item.b);
    bool is_loss = rule->statistic->direction_count > 1 && fabs(pair.r[EARLY]) > fabs(pair.r[LATE]);
    double swapped;
    group->scores[i] = progression_score(rule, &pair, is_loss ? LOSS : GAIN, &swapped);
}

static void score_group(const Comparison *comparison, const GArray *pairs, Task task,
                        ScoredGroup *group) {
    group->total = pairs->len;
    group->scored = MIN(pairs->len, MOST_SCORED);
    parallel_for(task, group->scored, score_pair, &(Scoring){comparison, pairs, group}, nullptr);
}

void compare_progression(const Comparison *comparison, Task task, ScoredGroup groups[PAIR_GROUPS]) {
    const Annotation *annotation = comparison->annotation;
    g_autoptr(GPtrArray) sets = annotation ? sets_by_symbol(annotation) : nullptr;
    GArray *pairs[PAIR_GROUPS];
    for (int group = 0; group < PAIR_GROUPS; group++)
        pairs[group] = g_array_new(false, false, sizeof(Item));

    g_autoptr(GArray) found = memberships((ItemList[]){{comparison->own}, {comparison->rival}}, 2);
    for (size_t i = 0; i < found->len; i++) {
        Membership entry = g_array_index(found, Membership, i);
        if (!annotation || share_a_set(annotation, sets, entry.item))
            g_array_append_val(pairs[entry.lists - 1], entry.item);
    }
    size_t genes = comparison->labelling->vectors.gene_count;
    Random random = random_stream(comparison->seed, 0);
    for (size_t draw = 0; draw < MOST_DRAWS && pairs[DRAWN]->len < MOST_SCORED; draw++) {
        Item item = {random_below(&random, genes)};
        item.b = random_below(&random, genes);
        if (item.a < item.b && (!annotation || share_a_set(annotation, sets, item)))
            g_array_append_val(pairs[DRAWN], item);
    }
    for (int group = 0; group < PAIR_GROUPS; group++) {
        score_group(comparison, pairs[group], task, &groups[group]);
        g_array_unref(pairs[group]);
    }
}
