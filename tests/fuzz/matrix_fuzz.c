/* Every format of matrix: plain, GCT, RES and GEO's two. */
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_study(fuzz_file(0, data, size), (InputFile){}, (InputFile){}, fuzz_options(size));
    return 0;
}
