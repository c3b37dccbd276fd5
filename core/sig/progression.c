#include "core/sig/progression.h"

#include <string.h>

enum { PAIRS_PER_BATCH = 32 };
/* Clear of the shuffles that set the job's bars. */
constexpr uint64_t FIRST_SHUFFLE = UINT64_C(1) << 40;

void progression_clear(Progression *progression) {
    g_clear_pointer(&progression->scores, g_free);
}

/* Some pairs of one labelling, before and after the stages swap. */
typedef struct {
    const Rule *rule;
    const Labelling *labelling;
    const Kept *pairs;
    size_t count;
    double *scores;
    atomic_size_t kept_again;
} Swapping;

/* The higher of the two genes' nominal p-values. */
static double nominal_p(const Rule *rule, const Pair *pair, size_t direction, double *value) {
    Details details = statistic_details(rule->statistic, pair, direction, value);
    return fmax(details.p[0], details.p[1]);
}

double progression_score(const Rule *rule, const Pair *pair, size_t direction, double *value) {
    Pair swapped = {
        {pair->r[LATE], pair->r[EARLY]}, {pair->z[LATE], pair->z[EARLY]}, pair->a, pair->b};
    double before = nominal_p(rule, pair, direction, value);
    return log10(nominal_p(rule, &swapped, direction, value)) - log10(before);
}

static void swap_pair(void *context, size_t index, [[maybe_unused]] int worker) {
    Swapping *swapping = context;
    const Kept *kept = &swapping->pairs[index];
    Pair pair = labelling_pair(swapping->labelling, kept->a, kept->b);
    double value;
    swapping->scores[index] = progression_score(swapping->rule, &pair, kept->direction, &value);
    if (rule_score(swapping->rule, pair.a, pair.b, kept->direction, value) > 0)
        swapping->kept_again++;
}

typedef struct {
    double rs, ps_mean;
} Measures;

static size_t bin_of(double score) {
    return (size_t)(floor(score / PS_BIN_WIDTH) + PS_BINS / 2.0);
}

/* Cancellation leaves the measures unfinished: the caller finds out from its task. */
static Measures swap_stages(Swapping *swapping, Task task, uint64_t *histogram) {
    if (!parallel_for_batches(task_part(task, 0, 0), swapping->count, PAIRS_PER_BATCH, swap_pair,
                              swapping, nullptr))
        return (Measures){};
    double sum = 0, count = (double)swapping->count;
    for (size_t i = 0; i < swapping->count; i++) {
        sum += swapping->scores[i];
        histogram[bin_of(swapping->scores[i])]++;
    }
    return (Measures){(double)swapping->kept_again / count, sum / count};
}

/* The places of a ledger's counts. */
enum { USEFUL_SHUFFLES, RS_AS_LOW, PS_AS_HIGH, HISTOGRAM, COUNT_LENGTH = HISTOGRAM + PS_BINS };

typedef struct {
    const Rule *rule;
    Task task;
    Measures observed;
    uint64_t *counts;
    Shortlist *best; /* by slot */
    GError *error;
} Shuffling;

static double keep_shuffled(void *context, const Visit *visit, const Kept *kept) {
    Shortlist *best = &((Shuffling *)context)->best[visit->slot];
    shortlist_offer(best, kept);
    return best->threshold;
}

static void finish_shuffle(void *context, size_t slot, [[maybe_unused]] size_t index,
                           const Labelling *labelling) {
    Shuffling *shuffling = context;
    Measures observed = shuffling->observed;
    uint64_t *counts = shuffling->counts;
    Shortlist *best = &shuffling->best[slot];
    if (!shuffling->error && shortlist_finish(best, &shuffling->error) && best->count > 0) {
        g_autofree double *scores = g_new(double, best->count);
        Swapping swapping = {shuffling->rule, labelling, best->items, best->count, scores};
        Measures measures = swap_stages(&swapping, shuffling->task, counts + HISTOGRAM);
        counts[USEFUL_SHUFFLES]++;
        counts[RS_AS_LOW] += measures.rs <= observed.rs;
        counts[PS_AS_HIGH] += measures.ps_mean >= observed.ps_mean - TIE * fabs(observed.ps_mean);
    }
    shortlist_clear(best);
    shortlist_init(best, best->limit);
}

static bool add_shuffles(Ledger *ledger, Span span, Task task, GError **error) {
    Rule rule = ledger_rule(ledger);
    size_t slots = data_slots(ledger->data, task);
    g_autofree Shortlist *best = g_new(Shortlist, slots);
    for (size_t slot = 0; slot < slots; slot++)
        shortlist_init(&best[slot], ledger->options.max_pairs);
    const double *observed = ledger->counter.observed;
    Shuffling shuffling = {&rule, task, {observed[0], observed[1]}, ledger->counts, best};
    Keeper keeper = {&shuffling, keep_shuffled, finish_shuffle};
    Shuffles shuffles = {ledger->options.seed, FIRST_SHUFFLE + span.first, span.end - span.first};
    bool ok = keep_pairs(ledger->data, &shuffles, &rule, keeper, task, error) &&
              task_continues(task, error);
    for (size_t slot = 0; slot < slots; slot++)
        shortlist_clear(&best[slot]);
    if (shuffling.error)
        g_propagate_error(ok ? error : nullptr, shuffling.error);
    return ok && !shuffling.error;
}

Counter progression_counter(size_t shuffles, double rs, double ps_mean) {
    return (Counter){add_shuffles, shuffles, COUNT_LENGTH, {rs, ps_mean}};
}

static bool observe(const PairData *data, const Rule *rule, const Kept *pairs, size_t count,
                    Task task, Progression *progression, GError **error) {
    g_autoptr(Labelling) labelling = labelling_observed(data, task_part(task, 0, 0), error);
    if (!labelling)
        return false;
    Swapping swapping = {rule, labelling, pairs, count, progression->scores};
    Measures measures = swap_stages(&swapping, task, progression->observed);
    progression->rs = measures.rs;
    progression->ps_mean = measures.ps_mean;
    return true;
}

bool progression_run(const PairData *data, const Rule *rule, const Kept *pairs, size_t count,
                     uint64_t seed, size_t permutations, Task task, Progression *progression,
                     GError **error) {
    *progression = (Progression){.scores = g_new(double, count)};
    task = task_phase(task, "shuffling labels", 0, 1);
    if (!observe(data, rule, pairs, count, task, progression, error))
        return false;
    g_auto(Ledger) ledger = ledger_of(data, rule, (SearchOptions){seed, .max_pairs = count});
    ledger.counter = progression_counter(permutations, progression->rs, progression->ps_mean);
    if (!ledger_complete(&ledger, PASS_COUNTS, task, error))
        return false;
    memcpy(progression->shuffled, ledger.counts + HISTOGRAM, sizeof progression->shuffled);
    progression->useful_shuffles = ledger.counts[USEFUL_SHUFFLES];
    double runs = (double)(1 + progression->useful_shuffles);
    progression->rs_p = (double)(1 + ledger.counts[RS_AS_LOW]) / runs;
    progression->ps_p = (double)(1 + ledger.counts[PS_AS_HIGH]) / runs;
    return true;
}

Progression progression_of_symmetric(size_t count) {
    Progression progression = {.rs = 1, .rs_p = 1, .ps_p = 1, .scores = g_new0(double, count)};
    progression.observed[bin_of(0)] = count;
    return progression;
}
