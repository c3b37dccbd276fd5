#include "core/shards/steps.h"

#include "core/pairs/search.h"

/* Where the early rounds end, in multiples of the number of maxima that make a bar. */
static const double ROUND_ENDS[] = {1.3, 2.6, 6.6};
static_assert(2 * G_N_ELEMENTS(ROUND_ENDS) + 3 <= MAX_STEPS);
/* The sums over all partners take as long as this many labellings. */
static const double PARTNER_LABELLINGS = 20;
/* A shard is worth starting if its work takes this many times as long as its start. */
static const double LEAST_YIELD = 25;

double unit_seconds(const Ledger *ledger, PassKind pass) {
    const PairData *data = ledger->data;
    Workload work = {data->gene_count, data->observed.design->sample_count, 1,
                     ledger->options.permutations ? 0 : ledger->options.alpha};
    double seconds = search_seconds(data->kernel, &work);
    return pass == PASS_PARTNERS ? seconds * PARTNER_LABELLINGS / (double)pass_length(ledger, pass)
                                 : seconds;
}

static double span_seconds(const Ledger *ledger, Span span) {
    return unit_seconds(ledger, span.pass) * (double)(span.end - span.first);
}

static void add_step(Steps *steps, PassKind pass, size_t first, size_t end, bool merges) {
    steps->steps[steps->count++] = (Step){{pass, first, end}, 1, merges};
}

static void add_rounds(Steps *steps, const SearchOptions *options) {
    size_t depth = maxima_depth(options->alpha, options->permutations, nullptr), first = 0;
    for (size_t round = 0; round < G_N_ELEMENTS(ROUND_ENDS); round++) {
        size_t end = (size_t)ceil(ROUND_ENDS[round] * (double)depth);
        if (2 * end > options->permutations)
            break;
        add_step(steps, PASS_BARS, first, end, false);
        add_step(steps, PASS_BARS, 0, end, true);
        first = end;
    }
    add_step(steps, PASS_BARS, first, options->permutations, false);
}

static Steps list_steps(const Ledger *ledger) {
    Steps steps = {};
    if (!ledger->statistic || ledger->counter.add) {
        PassKind only = ledger->statistic ? PASS_COUNTS : PASS_PARTNERS;
        add_step(&steps, only, 0, pass_length(ledger, only), false);
        return steps;
    }
    if (ledger->options.permutations)
        add_rounds(&steps, &ledger->options);
    add_step(&steps, PASS_OBSERVED, 0, 1, false);
    add_step(&steps, PASS_CONTROLS, 0, ledger->options.controls, false);
    return steps;
}

double ledger_seconds(const Ledger *ledger) {
    Steps steps = list_steps(ledger);
    double seconds = 0;
    for (const Step *step = steps.steps; step < steps.steps + steps.count; step++)
        seconds += step->merges ? 0 : span_seconds(ledger, step->span);
    return seconds;
}

/* A process, and the reading and checking of its samples. */
static double start_seconds(const PairData *data) {
    return 0.01 + 1e-8 * (double)data->gene_count * (double)data->observed.design->sample_count;
}

Steps steps_plan(const Ledger *ledger, size_t width) {
    Steps steps = list_steps(ledger);
    double longest = 0;
    for (const Step *step = steps.steps; step < steps.steps + steps.count; step++)
        longest = fmax(longest, step->merges ? 0 : span_seconds(ledger, step->span));
    for (Step *step = steps.steps; step < steps.steps + steps.count; step++) {
        double seconds = span_seconds(ledger, step->span);
        /* No shard takes over twice as long as those of the longest step. */
        double needed = ceil(seconds / longest * (double)width / (seconds < longest ? 2 : 1));
        double wanted = fmax(needed, seconds / start_seconds(ledger->data) / LEAST_YIELD);
        if (!step->merges)
            step->shard_count = MIN((size_t)wanted, MIN(width, step->span.end - step->span.first));
    }
    return steps;
}

Span step_shard(const Step *step, size_t index) {
    size_t first = step->span.first, length = step->span.end - first;
    return (Span){step->span.pass, first + length * index / step->shard_count,
                  first + length * (index + 1) / step->shard_count};
}
