/* Every format of sample sheet, and the matching of names. */
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_companion(data, size, true);
    return 0;
}
