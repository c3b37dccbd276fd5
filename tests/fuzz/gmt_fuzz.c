/* Gene sets. */
#include "core/io/gmt.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    ReadOptions options = fuzz_options(size);
    g_autoptr(GError) error = nullptr;
    g_autoptr(GPtrArray) sets = gmt_read(fuzz_file(0, data, size), &options, nullptr, &error);
    if (!sets)
        fuzz_check_refusal(error);
    for (size_t i = 0; sets && i < sets->len; i++) {
        const GeneSet *set = sets->pdata[i];
        fuzz_check_text(set->name);
        for (char **member = set->members; *member; member++)
            fuzz_check_text(*member);
    }
    return 0;
}
