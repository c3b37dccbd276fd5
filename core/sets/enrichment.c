#include "core/sets/enrichment.h"

#include "core/stats/fdr.h"
#include "core/stats/tails.h"

static bool is_testable(const MatchedSet *set, SetSizes sizes) {
    return set->size >= sizes.min_size && set->size <= sizes.max_size;
}

size_t count_testable_sets(const Annotation *annotation, SetSizes sizes) {
    size_t count = 0;
    for (size_t s = 0; s < annotation->set_count; s++)
        count += is_testable(&annotation->sets[s], sizes);
    return count;
}

static int compare_enriched(const void *left, const void *right) {
    const Enriched *a = left, *b = right;
    return (a->p > b->p) - (a->p < b->p);
}

GArray *enrich(const Annotation *annotation, const GPtrArray *lists, SetSizes sizes, Task task,
               GError **error) {
    g_autoptr(GArray) rows = g_array_new(false, false, sizeof(Enriched));
    double background = (double)annotation->annotated_count;
    size_t tests = 0;
    for (size_t list = 0; list < lists->len; list++) {
        if (!task_continues(task, error))
            return nullptr;
        const bool *flags = lists->pdata[list];
        double length = 0;
        for (size_t symbol = 0; symbol < annotation->symbol_count; symbol++)
            length += flags[symbol] && annotation->annotated[symbol];
        for (size_t s = 0; length > 0 && s < annotation->set_count; s++) {
            const MatchedSet *set = &annotation->sets[s];
            if (!is_testable(set, sizes))
                continue;
            tests++;
            size_t hits = count_flagged(set, flags);
            Enriched row = {list, set, hits, length * (double)set->size / background,
                            hypergeometric_tail(hits, set->size, length, background)};
            if (hits > 0 || lists->len == 1)
                g_array_append_val(rows, row);
        }
        task_report(task, (double)(list + 1) / lists->len);
    }
    g_array_sort(rows, compare_enriched);

    /* The rows left out have p = 1: they only raise the number of tests. */
    g_autofree double *q = g_new(double, rows->len);
    for (size_t i = 0; i < rows->len; i++)
        q[i] = g_array_index(rows, Enriched, i).p * ((double)tests / rows->len);
    benjamini_hochberg(q, rows->len, q);
    for (size_t i = 0; i < rows->len; i++)
        g_array_index(rows, Enriched, i).q = q[i];
    return g_steal_pointer(&rows);
}

GArray *link_sets(const Annotation *annotation, const MatchedSet *const *sets, size_t count,
                  double fdr) {
    g_autofree SetLink *links = g_new(SetLink, count * count);
    g_autofree double *q = g_new(double, count *count);
    size_t tests = 0;
    for (size_t a = 0; a < count; a++) {
        g_autofree bool *flags = g_new0(bool, annotation->symbol_count);
        for (size_t i = 0; i < sets[a]->size; i++)
            flags[sets[a]->members[i]] = true;
        for (size_t b = a + 1; b < count; b++, tests++) {
            size_t shared = count_flagged(sets[b], flags);
            q[tests] = hypergeometric_tail(shared, sets[a]->size, sets[b]->size,
                                           annotation->annotated_count);
            links[tests] = (SetLink){sets[a], sets[b], shared, q[tests]};
        }
    }
    benjamini_hochberg(q, tests, q);
    GArray *kept = g_array_new(false, false, sizeof(SetLink));
    for (size_t i = 0; i < tests; i++) {
        links[i].q = q[i];
        if (q[i] <= fdr && links[i].shared > 0)
            g_array_append_val(kept, links[i]);
    }
    return kept;
}
