#include "core/stats/ranks.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

enum { INSERTION_RUN = 12, RADIX_FROM = 512, DIGITS = 8, RADIX = 256 };

static void insertion_sort(Ranked *items, size_t count) {
    for (size_t i = 1; i < count; i++) {
        Ranked item = items[i];
        size_t place = i;
        for (; place > 0 && items[place - 1].value > item.value; place--)
            items[place] = items[place - 1];
        items[place] = item;
    }
}

static void merge_sort(Ranked *items, size_t count, Ranked *scratch) {
    if (count <= INSERTION_RUN) {
        insertion_sort(items, count);
        return;
    }
    size_t half = count / 2, left = 0, right = half, out = 0;
    merge_sort(items, half, scratch);
    merge_sort(items + half, count - half, scratch);
    memcpy(scratch, items, half * sizeof(Ranked));
    while (left < half && right < count)
        items[out++] = items[right].value < scratch[left].value ? items[right++] : scratch[left++];
    memcpy(items + out, scratch + left, (half - left) * sizeof(Ranked));
}

/* One byte of an integer that orders as the value does. Adding zero turns -0 into 0. */
static size_t digit_of(double value, int digit) {
    uint64_t bits;
    value += 0.0;
    memcpy(&bits, &value, sizeof bits);
    bits ^= bits >> 63 ? UINT64_MAX : UINT64_C(1) << 63;
    return (bits >> (8 * digit)) % RADIX;
}

static void radix_sort(Ranked *items, size_t count, Ranked *scratch) {
    size_t starts[DIGITS][RADIX] = {{0}};
    for (size_t i = 0; i < count; i++)
        for (int digit = 0; digit < DIGITS; digit++)
            starts[digit][digit_of(items[i].value, digit)]++;
    Ranked *from = items, *to = scratch;
    for (int digit = 0; digit < DIGITS; digit++) {
        size_t *start = starts[digit];
        if (start[digit_of(from[0].value, digit)] == count)
            continue;
        for (size_t bucket = 0, total = 0; bucket < RADIX; bucket++) {
            total += start[bucket];
            start[bucket] = total - start[bucket];
        }
        for (size_t i = 0; i < count; i++)
            to[start[digit_of(from[i].value, digit)]++] = from[i];
        Ranked *filled = to;
        to = from;
        from = filled;
    }
    if (from != items)
        memcpy(items, from, count * sizeof(Ranked));
}

size_t sort_present(const double *values, size_t count, size_t stride, Ranked *sorted) {
    size_t present = 0;
    for (size_t i = 0; i < count; i++)
        if (!isnan(values[i * stride]))
            sorted[present++] = (Ranked){values[i * stride], i};
    if (present < RADIX_FROM)
        merge_sort(sorted, present, sorted + count);
    else
        radix_sort(sorted, present, sorted + count);
    return present;
}

void mean_ranks(const Ranked *sorted, size_t count, double *ranks) {
    for (size_t start = 0, end; start < count; start = end) {
        end = tie_end(sorted, count, start);
        for (size_t i = start; i < end; i++)
            ranks[sorted[i].index] = (double)(start + 1 + end) / 2;
    }
}

double sorted_quantile(const Ranked *sorted, size_t count, double probability) {
    if (count == 0)
        return NAN;
    double place = probability * (double)(count - 1), weight = place - floor(place);
    double below = sorted[(size_t)place].value;
    return weight == 0 ? below : below + weight * (sorted[(size_t)place + 1].value - below);
}
