#include "core/stats/ranks.h"

#include <glib.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

enum { INSERTION_RUN = 12, RADIX_FROM = 256 };
enum {
    DIGITS = 3,
    DIGIT_BITS = 11,
    RADIX = 1 << DIGIT_BITS,
    INDEX_BITS = 64 - DIGITS * DIGIT_BITS
};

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

/* The leading bits of a value, in a form that orders as the value does, above its index. It lives
 * in the scratch half of an array of Ranked. */
typedef uint64_t __attribute__((may_alias)) Key;

/* Adding zero turns -0 into 0. */
static Key leading_bits(double value) {
    uint64_t bits;
    value += 0.0;
    memcpy(&bits, &value, sizeof bits);
    bits ^= (0 - (bits >> 63)) | UINT64_C(1) << 63;
    return bits >> INDEX_BITS << INDEX_BITS;
}

static size_t digit_of(Key key, int digit) {
    return (key >> (INDEX_BITS + DIGIT_BITS * digit)) % RADIX;
}

static size_t sort_by_leading_bits(const double *values, size_t count, Ranked *sorted) {
    Key *keys = (Key *)(sorted + count), *spare = keys + count;
    uint32_t starts[DIGITS][RADIX] = {}, totals[DIGITS] = {};
    size_t present = 0;
    for (size_t i = 0; i < count; i++) {
        if (isnan(values[i]))
            continue;
        Key key = keys[present++] = leading_bits(values[i]) | i;
        starts[0][digit_of(key, 0)]++;
        starts[1][digit_of(key, 1)]++;
        starts[2][digit_of(key, 2)]++;
    }
    for (int digit = 0; digit < DIGITS; digit++)
        for (size_t bucket = 0; bucket < RADIX; bucket++) {
            uint32_t size = starts[digit][bucket];
            starts[digit][bucket] = totals[digit];
            totals[digit] += size;
        }
    for (size_t i = 0; i < present; i++)
        spare[starts[0][digit_of(keys[i], 0)]++] = keys[i];
    for (size_t i = 0; i < present; i++)
        keys[starts[1][digit_of(spare[i], 1)]++] = spare[i];
    for (size_t i = 0; i < present; i++) {
        size_t index = keys[i] % (UINT64_C(1) << INDEX_BITS);
        sorted[starts[2][digit_of(keys[i], 2)]++] = (Ranked){values[index], index};
    }
    return present;
}

/* Values that agree in their leading bits, about six digits, may still be out of order. */
static void sort_close_values(Ranked *items, size_t count, Ranked *scratch) {
    for (size_t end = 1; end < count; end++) {
        if (items[end - 1].value <= items[end].value)
            continue;
        Key bits = leading_bits(items[end].value);
        size_t start = end - 1;
        while (start > 0 && leading_bits(items[start - 1].value) == bits)
            start--;
        while (end < count && leading_bits(items[end].value) == bits)
            end++;
        merge_sort(items + start, end - start, scratch);
    }
}

size_t sort_present(const double *values, size_t count, Ranked *sorted) {
    size_t present = 0;
    if (count >= RADIX_FROM && count >> INDEX_BITS == 0) {
        present = sort_by_leading_bits(values, count, sorted);
        sort_close_values(sorted, present, sorted + count);
        return present;
    }
    for (size_t i = 0; i < count; i++)
        if (!isnan(values[i]))
            sorted[present++] = (Ranked){values[i], i};
    merge_sort(sorted, present, sorted + count);
    return present;
}

void order_by_keys(const double *first, const double *second, size_t count, size_t *order) {
    g_autofree double *keys = g_new(double, count);
    /* The second sort starts in the first one's scratch half. */
    g_autofree Ranked *by_second = g_new0(Ranked, 3 * count);
    Ranked *by_first = by_second + count;
    sort_present(second, count, by_second);
    for (size_t i = 0; i < count; i++)
        keys[i] = first[by_second[i].index];
    sort_present(keys, count, by_first);
    for (size_t i = 0; i < count; i++)
        order[i] = by_second[by_first[i].index].index;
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
