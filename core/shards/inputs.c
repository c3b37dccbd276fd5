#include "core/shards/inputs.h"

#include "core/rivals/ecf.h"
#include "core/rivals/fisher.h"
#include "core/sig/progression.h"

/* This and Terms have no padding, so equal values give equal checksums. */
typedef struct {
    size_t sizes[STAGES], block_count, has_values;
} Shape;

Parcel *samples_pack(const PairData *data, PassKind pass) {
    const Samples *samples = pass_shuffles(pass) ? &data->pool : &data->observed;
    const Design *design = samples->design;
    Shape shape = {{design->stage_sizes[EARLY], design->stage_sizes[LATE]},
                   design->blocks ? design->block_count : 0,
                   samples->values != nullptr};
    size_t cells = data->gene_count * design->sample_count;
    Parcel *parcel = parcel_new();
    parcel_copy(parcel, &shape);
    if (shape.block_count)
        parcel_lend(parcel, design->blocks, design->sample_count, sizeof *design->blocks);
    if (shape.has_values) {
        parcel_lend(parcel, samples->values, cells, sizeof *samples->values);
    } else {
        parcel_lend(parcel, samples->rising, cells, sizeof *samples->rising);
        parcel_lend(parcel, samples->places, cells, sizeof *samples->places);
    }
    return parcel;
}

bool samples_unpack(Replica *replica, PassKind pass, Unread *unread, GError **error) {
    Shape shape;
    if (!parcel_read(unread, &shape, 1, sizeof shape, error))
        return false;
    Design *design = design_from_sizes(shape.sizes, STAGES);
    Samples samples = {design};
    size_t cells = replica->data.gene_count * design->sample_count;
    if ((design->block_count = shape.block_count)) {
        design->blocks = g_new(size_t, design->sample_count);
        parcel_read(unread, design->blocks, design->sample_count, sizeof *design->blocks, error);
    }
    if (shape.has_values) {
        samples.values = (void *)parcel_next(unread, cells, sizeof *samples.values, error);
    } else {
        samples.rising = (void *)parcel_next(unread, cells, sizeof *samples.rising, error);
        samples.places = (void *)parcel_next(unread, cells, sizeof *samples.places, error);
    }
    replica->data.observed = (Samples){design};
    *(pass_shuffles(pass) ? &replica->data.pool : &replica->data.observed) = samples;
    return !*error;
}

enum { NO_STATISTIC, SIG, FISHER, ECF, DAGA, STATISTIC_COUNT };

/* Of use for its functions only. */
static Statistic statistic_of_kind(size_t kind) {
    const size_t sizes[STAGES] = {MIN_PAIR_SAMPLES, MIN_PAIR_SAMPLES};
    switch (kind) {
    case SIG:
        return sig_statistic(sizes, 1, nullptr).base;
    case FISHER:
        return fisher_statistic(sizes);
    case ECF:
        return ecf_statistic(sizes).base;
    case DAGA:
        return daga_statistic((DagaNull){.sd = {1, 1}}, 0.5).base;
    default:
        return (Statistic){};
    }
}

typedef struct {
    size_t gene_count, sizes[STAGES];
    SearchOptions options;
    size_t skipped[MAX_DIRECTIONS];
    size_t kind;
    double constants[STAGES];
    DagaNull null; /* these four are DAGA's */
    double low, high, origin;
    size_t counted_shuffles;
    double observed[2];
} Terms;

static bool describe_statistic(const Statistic *statistic, Terms *terms, GError **error) {
    while (statistic_of_kind(terms->kind).measure != statistic->measure)
        if (++terms->kind == STATISTIC_COUNT)
            return fail(error, ERROR_INTERNAL, "This statistic cannot be split into shards.");
    for (int stage = 0; stage < STAGES; stage++)
        terms->constants[stage] = statistic->constants[stage];
    if (terms->kind == DAGA) {
        const DagaStatistic *daga = (const DagaStatistic *)statistic;
        terms->null = daga->null;
        terms->low = daga->low;
        terms->high = daga->high;
        terms->origin = daga->origin;
    }
    return true;
}

static bool has_fixed_bars(const Terms *terms) {
    return terms->kind != NO_STATISTIC && terms->options.permutations == 0;
}

static bool has_nulls(const Terms *terms) {
    return terms->kind == SIG && terms->counted_shuffles > 0;
}

Parcel *terms_pack(const Ledger *ledger, GError **error) {
    const PairData *data = ledger->data;
    Terms terms = {data->gene_count,
                   {data->sizes[EARLY], data->sizes[LATE]},
                   ledger->options,
                   {ledger->skipped[0], ledger->skipped[1]},
                   .counted_shuffles = ledger->counter.shuffles,
                   .observed = {ledger->counter.observed[0], ledger->counter.observed[1]}};
    if (ledger->statistic && !describe_statistic(ledger->statistic, &terms, error))
        return nullptr;
    Parcel *parcel = parcel_new();
    parcel_copy(parcel, &terms);
    if (has_nulls(&terms))
        parcel_lend(parcel, ((const SigStatistic *)ledger->statistic)->nulls, data->gene_count,
                    sizeof(Null));
    if (has_fixed_bars(&terms))
        parcel_lend(parcel, ledger->bars, data->gene_count, sizeof(Bars));
    return parcel;
}

bool terms_unpack(Replica *replica, Unread *unread, const Kernel *kernel, GError **error) {
    Terms terms;
    if (!parcel_read(unread, &terms, 1, sizeof terms, error))
        return false;
    replica->data = (PairData){.kernel = kernel,
                               .gene_count = terms.gene_count,
                               .sizes = {terms.sizes[EARLY], terms.sizes[LATE]}};
    replica->statistic.daga = (DagaStatistic){statistic_of_kind(terms.kind), terms.null, terms.low,
                                              terms.high, terms.origin};
    for (int stage = 0; stage < STAGES; stage++)
        replica->statistic.base.constants[stage] = terms.constants[stage];
    Ledger *ledger = &replica->ledger;
    Rule rule = {&replica->statistic.base, nullptr, {terms.skipped[0], terms.skipped[1]}};
    *ledger = ledger_of(&replica->data, &rule, terms.options);
    ledger->counter =
        progression_counter(terms.counted_shuffles, terms.observed[0], terms.observed[1]);
    if (has_nulls(&terms)) {
        replica->statistic.sig.nulls = replica->nulls = g_new(Null, terms.gene_count);
        parcel_read(unread, replica->nulls, terms.gene_count, sizeof(Null), error);
    }
    if (has_fixed_bars(&terms))
        parcel_read(unread, ledger->bars, terms.gene_count, sizeof(Bars), error);
    return !*error;
}

void replica_clear(Replica *replica) {
    ledger_clear(&replica->ledger);
    g_free(replica->nulls);
    design_free(replica->data.observed.design);
}
