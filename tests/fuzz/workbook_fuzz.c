/* The input is a workbook's four XML parts, one to a line, zipped here. */
#include "tests/fuzz/fuzz.h"
#include "tests/support/zip.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_auto(GStrv) lines = fuzz_lines(data, size, 4);
    const char *parts[4] = {};
    for (size_t i = 0; lines[i]; i++)
        parts[i] = lines[i];
    InputFile file = fuzz_file(0, "", 0);
    g_assert(write_workbook(file.path, (WorkbookParts){parts[0], parts[1], parts[2], parts[3]}));
    fuzz_study(file, (InputFile){}, (InputFile){}, fuzz_options(size));
    return 0;
}
