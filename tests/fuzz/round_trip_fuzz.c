/* What the program writes and later reads back: packed rows, and the cells of exported tables. */
#include <math.h>
#include <string.h>

#include "core/data/packing.h"
#include "core/io/export.h"
#include "tests/fuzz/fuzz.h"

static void check_packing(const double *values, size_t count) {
    g_autofree int32_t *scratch = g_new(int32_t, count);
    g_autofree uint8_t *packed = g_malloc(packed_size_limit(count));
    g_autofree double *back = g_new(double, count);
    size_t size = pack_row(values, count, scratch, packed);
    g_assert(packed_size(packed, size, count) == size && !packed_size(packed, size - 1, count));
    unpack_row(packed, nullptr, count, back);
    for (size_t i = 0; i < count; i++)
        g_assert(isnan(values[i])
                     ? isnan(back[i])
                     : back[i] == values[i] && !signbit(back[i]) == !signbit(values[i]));
}

/* As the longest packed row that the bytes hold. */
static void check_row(const uint8_t *data, size_t size) {
    size_t count = size;
    while (count && !packed_size(data, size, count))
        count--;
    if (!count)
        return;
    g_autofree double *values = g_new(double, count);
    unpack_row(data, nullptr, count, values);
    check_packing(values, count);
}

static void check_cell(const char *bytes, size_t size) {
    g_autoptr(GString) back = g_string_new(nullptr);
    g_assert(export_read_cell(bytes, bytes + size, back) <= bytes + size);
    g_autofree char *text = g_strndup(bytes, size);
    g_autoptr(GString) line = g_string_new(nullptr);
    export_row(line, EXPORT_TSV, &(Column){"text", COLUMN_TEXT}, 1, &(Cell){.text = text});
    const char *end = line->str + line->len;
    g_assert(export_read_cell(line->str, end, back) == end - 1 && strcmp(back->str, text) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    check_row(data, size);
    check_cell((const char *)data, size);
    return 0;
}
