/* Reading and writing a number must agree with the C library. */
#include <stdlib.h>

#include "core/base/text.h"
#include "core/io/number.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autofree char *text = g_malloc0(size + 1 + NUMBER_OVERREAD);
    memcpy(text, data, size);
    double value = 0;
    const char *end = scan_number(text, '.', '\t', &value);
    char *stop;
    g_assert(!end || (value == strtod(text, &stop) && stop == end) || strpbrk(text, "xX"));
    Reading reading = read_cell(text, 0);
    if (reading.kind != CELL_NUMBER)
        return 0;
    value = strtod(text, &stop);
    g_assert(*stop || value == reading.value);
    char written[NUMBER_TEXT_SIZE];
    format_number(reading.value, written);
    g_assert(strtod(written, nullptr) == reading.value);
    return 0;
}
