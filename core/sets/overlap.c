#include "core/sets/overlap.h"

#include "core/stats/tails.h"

static int compare_items(const void *left, const void *right) {
    Item x = ((const Membership *)left)->item, y = ((const Membership *)right)->item;
    return x.a != y.a ? (x.a > y.a) - (x.a < y.a) : (x.b > y.b) - (x.b < y.b);
}

GArray *memberships(const ItemList *lists, size_t count) {
    GArray *all = g_array_new(false, false, sizeof(Membership));
    for (size_t list = 0; list < count; list++)
        for (size_t i = 0; i < lists[list].items->len; i++) {
            Item item = g_array_index(lists[list].items, Item, i);
            Membership entry = {{MIN(item.a, item.b), MAX(item.a, item.b)}, 1U << list};
            g_array_append_val(all, entry);
        }
    g_array_sort(all, compare_items);
    Membership *entries = (Membership *)all->data;
    size_t distinct = 0;
    for (size_t i = 0; i < all->len; i++) {
        if (distinct > 0 && compare_items(&entries[distinct - 1], &entries[i]) == 0)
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
