#include "core/sets/overlap.h"

#include "core/stats/tails.h"

/* A stable counting sort by one of the two genes: a job may have millions of pairs. */
static void sort_by_gene(const Membership *from, size_t count, size_t gene_count, bool by_a,
                         Membership *to) {
    g_autofree size_t *starts = g_new0(size_t, gene_count + 1);
    for (size_t i = 0; i < count; i++)
        starts[(by_a ? from[i].item.a : from[i].item.b) + 1]++;
    for (size_t gene = 0; gene < gene_count; gene++)
        starts[gene + 1] += starts[gene];
    for (size_t i = 0; i < count; i++)
        to[starts[by_a ? from[i].item.a : from[i].item.b]++] = from[i];
}

GArray *memberships(const ItemList *lists, size_t count) {
    size_t total = 0, gene_count = 0;
    for (size_t list = 0; list < count; list++)
        total += lists[list].items->len;
    GArray *all = g_array_set_size(g_array_new(false, false, sizeof(Membership)), total);
    Membership *entries = (Membership *)all->data, *next = entries;
    for (size_t list = 0; list < count; list++)
        for (size_t i = 0; i < lists[list].items->len; i++, next++) {
            Item item = g_array_index(lists[list].items, Item, i);
            *next = (Membership){{MIN(item.a, item.b), MAX(item.a, item.b)}, 1U << list};
            gene_count = MAX(gene_count, (size_t)next->item.b + 1);
        }
    g_autofree Membership *by_b = g_new0(Membership, total);
    sort_by_gene(entries, total, gene_count, false, by_b);
    sort_by_gene(by_b, total, gene_count, true, entries);
    size_t distinct = 0;
    for (size_t i = 0; i < total; i++) {
        Item item = entries[i].item;
        if (distinct > 0 && entries[distinct - 1].item.a == item.a &&
            entries[distinct - 1].item.b == item.b)
            entries[distinct - 1].lists |= entries[i].lists;
        else
            entries[distinct++] = entries[i];
    }
    return g_array_set_size(all, distinct);
}

Overlap overlap_of(ItemList a, ItemList b, size_t gene_count, bool of_pairs) {
    Overlap overlap = {};
    for (size_t gene = 0; gene < gene_count; gene++)
        overlap.universe += a.pool[gene] && b.pool[gene];
    if (of_pairs && overlap.universe > 0)
        overlap.universe *= (overlap.universe - 1) / 2;
    g_autoptr(GArray) all = memberships((ItemList[]){a, b}, 2);
    for (size_t i = 0; i < all->len; i++) {
        Membership entry = g_array_index(all, Membership, i);
        Item item = entry.item;
        if (!a.pool[item.a] || !a.pool[item.b] || !b.pool[item.a] || !b.pool[item.b])
            continue;
        overlap.size_a += entry.lists & 1;
        overlap.size_b += entry.lists >> 1;
        overlap.shared += entry.lists == 3;
    }
    overlap.expected = (double)overlap.size_a * (double)overlap.size_b / overlap.universe;
    overlap.p =
        hypergeometric_tail(overlap.shared, overlap.size_a, overlap.size_b, overlap.universe);
    return overlap;
}
