/* Shards and checkpoints. The input is a whole file; and again, as though its checksum were right,
 * the results of each pass. */
#include "core/shards/results.h"
#include "server/cluster/shard_file.h"
#include "server/json.h"
#include "tests/fuzz/fuzz.h"

enum { GENES = 3, SHUFFLES = 8 };

/* A file that opens has the checksum of its span and content. libFuzzer can make new ones that do,
 * as it sees both sides of a comparison. */
static void check_file(const uint8_t *data, size_t size) {
    g_autoptr(GError) error = nullptr;
    g_autoptr(ShardFile) file = shard_file_open(fuzz_file(0, data, size).path,
                                                &(Identity){"a", "b", "c"}, "controls", &error);
    if (!file) {
        g_assert(error->code == ERROR_CONFLICT);
        return;
    }
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    const size_t span[] = {file->first, file->end}, header_size = size - file->unread.size;
    g_checksum_update(checksum, (const guchar *)span, sizeof span);
    g_checksum_update(checksum, data + header_size, (gssize)file->unread.size);
    g_autoptr(json_t) header = json_loadb((const char *)data, header_size, 0, nullptr);
    g_assert_cmpstr(member_text(header, "sha256"), ==, g_checksum_get_string(checksum));
}

static void merge(Ledger *ledger, PassKind pass, Unread *unread, GError **error) {
    Span whole = {pass, 0, pass_length(ledger, pass)};
    bool merged =
        ledger_begin(ledger, pass, whole.end, error) && results_merge(ledger, whole, unread, error);
    g_assert(merged ? !*error : (*error)->code == ERROR_INTERNAL);
}

static void check_results(const uint8_t *data, size_t size, PassKind pass) {
    g_autofree char *aligned = g_memdup2(data, size);
    Unread unread = {aligned, size};
    const PairData pairs = {.gene_count = GENES};
    g_auto(Ledger) ledger =
        ledger_of(&pairs, &(Rule){}, (SearchOptions){1, SHUFFLES, SHUFFLES, 0.5});
    ledger.counter = (Counter){.shuffles = SHUFFLES, .count_length = GENES};
    g_autoptr(GError) error = nullptr;
    merge(&ledger, pass, &unread, &error);
    if (pass == PASS_OBSERVED && !error)
        merge(&ledger, PASS_CONTROLS, &unread, &error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const PassKind passes[] = {PASS_PARTNERS, PASS_BARS, PASS_OBSERVED, PASS_COUNTS};
    check_file(data, size);
    for (size_t i = 0; i < G_N_ELEMENTS(passes); i++)
        check_results(data, size, passes[i]);
    return 0;
}
