/* Quicksort that enters only the parts which reach into the range. */
#include "core/stats/range_sort.h"

#include "core/base/random.h"

static bool precedes(Ranked a, Ranked b) {
    return (a.value < b.value) | ((a.value == b.value) & (a.index < b.index));
}

/* Returns the place that a random item takes. It does not branch on the data, which no processor
 * could predict. */
static size_t partition(Ranked *items, size_t start, size_t end, Random *random) {
    size_t chosen = start + random_below(random, end - start), place = start;
    Ranked pivot = items[chosen];
    items[chosen] = items[end - 1];
    for (size_t i = start; i < end - 1; i++) {
        Ranked item = items[i];
        items[i] = items[place];
        items[place] = item;
        place += precedes(item, pivot);
    }
    items[end - 1] = items[place];
    items[place] = pivot;
    return place;
}

static void sort_part(Ranked *items, size_t start, size_t end, size_t from, size_t to,
                      Random *random) {
    while (start + 1 < end && start < to && from < end) {
        size_t place = partition(items, start, end, random);
        sort_part(items, start, place, from, to, random);
        start = place + 1;
    }
}

void sort_range(Ranked *items, size_t count, size_t from, size_t to) {
    Random random = random_stream(1, count);
    sort_part(items, 0, count, from, to, &random);
}
