#include "core/pairs/ledger.h"

#include "core/pairs/partners.h"

Ledger ledger_of(const PairData *data, const Rule *rule, SearchOptions options) {
    size_t bytes = data->gene_count * sizeof(Bars);
    return (Ledger){data,
                    rule->statistic,
                    {rule->skipped[0], rule->skipped[1]},
                    options,
                    .bars = rule->bars ? g_memdup2(rule->bars, bytes) : g_malloc0(bytes)};
}

Rule ledger_rule(const Ledger *ledger) {
    return (Rule){ledger->statistic, ledger->bars, {ledger->skipped[0], ledger->skipped[1]}};
}

void ledger_clear(Ledger *ledger) {
    g_clear_pointer(&ledger->counts, g_free);
    g_clear_pointer(&ledger->sums, g_free);
    g_clear_pointer(&ledger->bars, g_free);
    g_clear_pointer(&ledger->maxima, maxima_free);
    g_clear_pointer(&ledger->ranking, ranking_free);
}

size_t pass_length(const Ledger *ledger, PassKind pass) {
    const size_t lengths[] = {[PASS_PARTNERS] = (ledger->data->gene_count + PANEL - 1) / PANEL,
                              [PASS_BARS] = ledger->options.permutations,
                              [PASS_OBSERVED] = 1,
                              [PASS_CONTROLS] = ledger->options.controls,
                              [PASS_COUNTS] = ledger->counter.shuffles};
    return lengths[pass];
}

/* The heaps start out full of the bars so far, below which no maximum matters. */
static bool begin_maxima(Ledger *ledger, size_t shuffles, GError **error) {
    size_t genes = ledger->data->gene_count;
    size_t depth = maxima_depth(ledger->options.alpha, ledger->options.permutations, error);
    depth = MIN(depth, shuffles);
    if (!depth || !(ledger->maxima = maxima_new(genes, depth, error)))
        return false;
    for (size_t heap = 0; heap < genes * MAX_DIRECTIONS; heap++) {
        double bar = ledger->bars[heap / MAX_DIRECTIONS].of[heap % MAX_DIRECTIONS];
        for (size_t i = 0; bar > 0 && i < depth; i++)
            ledger->maxima->heaps[heap * depth + i] = bar;
    }
    return true;
}

bool ledger_begin(Ledger *ledger, PassKind pass, size_t units, GError **error) {
    if (pass == PASS_PARTNERS)
        ledger->sums = g_new0(PartnerSums, pass_length(ledger, pass) * PANEL);
    if (pass == PASS_COUNTS)
        ledger->counts = g_new0(uint64_t, ledger->counter.count_length);
    return pass != PASS_BARS || begin_maxima(ledger, units, error);
}

bool ledger_add(Ledger *ledger, Span span, Task task, GError **error) {
    const PairData *data = ledger->data;
    Rule rule = ledger_rule(ledger);
    Shuffles shuffles = {ledger->options.seed, span.first, span.end - span.first};
    switch (span.pass) {
    case PASS_PARTNERS:
        return sum_partners_of_panels(data, span.first, span.end, ledger->sums, task, error);
    case PASS_BARS:
        return maxima_add_shuffles(ledger->maxima, data, ledger->statistic, shuffles, task, error);
    case PASS_OBSERVED:
        ledger->ranking = ranking_observe(data, &rule, ledger->options.max_pairs, task, error);
        return ledger->ranking;
    case PASS_COUNTS:
        return ledger->counter.add(ledger, span, task, error);
    default:
        shuffles.first += ledger->options.permutations;
        return ranking_add_controls(ledger->ranking, data, &rule, shuffles, task, error);
    }
}

void ledger_set_bars(Ledger *ledger) {
    for (size_t gene = 0; gene < ledger->data->gene_count; gene++)
        for (size_t d = 0; d < MAX_DIRECTIONS; d++)
            ledger->bars[gene].of[d] = maxima_bar(ledger->maxima, gene, d);
}

bool ledger_complete(Ledger *ledger, PassKind pass, Task task, GError **error) {
    Executor *executor = ledger->data->executor;
    Span whole = {pass, 0, pass_length(ledger, pass)};
    if (!ledger_begin(ledger, pass, whole.end, error) ||
        !(executor ? executor->complete(executor, ledger, pass, task, error)
                   : ledger_add(ledger, whole, task, error)))
        return false;
    if (pass == PASS_BARS)
        ledger_set_bars(ledger);
    return true;
}
