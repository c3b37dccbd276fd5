#include "core/pairs/search.h"

#include "core/base/memory.h"
#include "core/pairs/labelling.h"

enum { ROWS_PER_STEP = 256 };

void found_clear(Found *found) {
    g_free(found->bars);
    ranking_free(found->ranking);
    g_free(found->details);
    *found = (Found){};
}

Bars *equal_bars(size_t gene_count, double bar) {
    Bars *bars = g_new(Bars, gene_count);
    for (size_t gene = 0; gene < gene_count; gene++)
        bars[gene] = (Bars){{bar, bar}};
    return bars;
}

typedef struct {
    const Statistic *statistic;
    const Labelling *labelling;
    const Maxima *maxima;
    Found *found;
} Describing;

static void describe_row(void *context, size_t row, [[maybe_unused]] int worker) {
    const Describing *describing = context;
    const Statistic *statistic = describing->statistic;
    const Maxima *maxima = describing->maxima;
    const Kept *kept = &describing->found->ranking->pairs[row];
    Pair pair = labelling_pair(describing->labelling, kept->a, kept->b);
    Details *details = &describing->found->details[row];
    double value;
    *details = statistic_details(statistic, &pair, kept->direction, &value);
    if (maxima)
        details->adjusted_p = fmax(maxima_p(maxima, kept->a, kept->direction, value),
                                   maxima_p(maxima, kept->b, kept->direction, value));
}

static bool describe_all(const PairData *data, const Statistic *statistic, const Maxima *maxima,
                         Task task, Found *found, GError **error) {
    size_t stored = found->ranking->stored;
    found->details = try_new(Details, stored, error);
    if (!found->details)
        return false;
    g_autoptr(Labelling) labelling = labelling_observed(data, task_part(task, 0, 0), error);
    Describing describing = {statistic, labelling, maxima, found};
    return labelling &&
           parallel_for_batches(task, stored, ROWS_PER_STEP, describe_row, &describing, error);
}

bool search_pairs(const PairData *data, const Search *search, const SearchOptions *options,
                  Task task, Found *found, GError **error) {
    size_t genes = data->gene_count, permutations = search->bars ? 0 : options->permutations;
    /* Progress is counted in labellings. Fixed bars pass many more pairs to store and describe. */
    double observed = search->bars ? 10 : 1, rows = search->bars ? 30 : 1;
    double whole = (double)(permutations + options->controls) + observed + rows;
    double bars_end = (double)permutations / whole, observed_end = bars_end + observed / whole;
    double controls_end = 1 - rows / whole;

    Rule rule = {search->statistic, search->bars, {search->skipped[0], search->skipped[1]}};
    g_auto(Ledger) ledger = ledger_of(data, &rule, *options);
    ledger.options.permutations = permutations;
    *found = (Found){.gene_count = genes};
    if ((!search->bars &&
         !ledger_complete(&ledger, PASS_BARS, task_phase(task, "shuffling labels", 0, bars_end),
                          error)) ||
        !ledger_complete(&ledger, PASS_OBSERVED,
                         task_phase(task, "testing pairs", bars_end, observed_end), error) ||
        !ledger_complete(&ledger, PASS_CONTROLS,
                         task_phase(task, "control shuffles", observed_end, controls_end), error))
        return false;
    found->bars = g_steal_pointer(&ledger.bars);
    found->ranking = g_steal_pointer(&ledger.ranking);
    ranking_finish(found->ranking);
    return describe_all(data, search->statistic, ledger.maxima,
                        task_phase(task, "p-values", controls_end, 1), found, error);
}

bool search_above(const PairData *data, const Statistic *statistic, double bar,
                  const SearchOptions *options, Task task, Found *found, GError **error) {
    g_autofree Bars *bars = equal_bars(data->gene_count, bar);
    return search_pairs(data, &(Search){statistic, bars}, options, task, found, error);
}

double search_seconds(const Kernel *kernel, const Workload *work) {
    double samples = (double)work->sample_count;
    /* Where there are this many samples, one stage at least takes floats. */
    double each = kernel->sample_nanoseconds * (samples < 2 * FLOATS_FROM ? 1 : 2);
    double screening = kernel->pair_nanoseconds + each * samples;
    double exact = work->exact_share * (50 + 0.1 * samples);
    double labelling = (double)pair_count(work->gene_count) * (screening + exact) +
                       (double)work->gene_count * (100 + samples);
    return 1e-9 * (labelling * (double)work->labellings + 1e4 * (double)work->described);
}

double search_bytes(const Kernel *kernel, const Workload *work, int threads) {
    size_t genes = work->gene_count, samples = work->sample_count;
    /* The matrix, the observed values and the pool. */
    double values = 3.0 * (double)genes * (double)samples * sizeof(double);
    double labellings =
        (double)(walk_slots(genes, samples, group_capacity(kernel, samples / 2), threads) *
                 labelling_bytes(genes, samples));
    double maxima = (double)(genes * MAX_DIRECTIONS * work->depth * sizeof(double));
    double row = 1.5 * sizeof(Kept) + sizeof(Details) + 4 * sizeof(double);
    return values + labellings + maxima + row * (double)work->stored;
}
