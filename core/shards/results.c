#include "core/shards/results.h"

#include "core/base/memory.h"

static size_t heap_count(const Ledger *ledger) {
    return ledger->data->gene_count * MAX_DIRECTIONS;
}

/* Of a shard that started from bars, only the maxima above them, which are few. */
static bool pack_maxima(Parcel *parcel, const Ledger *ledger, Span span, GError **error) {
    const Maxima *maxima = ledger->maxima;
    size_t heaps = heap_count(ledger), depth = maxima->depth, kept = 0;
    uint32_t *counts = g_new0(uint32_t, heaps);
    parcel_take(parcel, counts, heaps, sizeof *counts);
    if (span.first == 0 && span.end >= depth) {
        for (size_t heap = 0; heap < heaps; heap++)
            counts[heap] = (uint32_t)depth;
        parcel_lend(parcel, maxima->heaps, heaps * depth, sizeof(double));
        return true;
    }
    double *values = try_new(double, heaps *MIN(depth, span.end - span.first), error);
    if (!values)
        return false;
    for (size_t heap = 0; heap < heaps; heap++) {
        double bar = ledger->bars[heap / MAX_DIRECTIONS].of[heap % MAX_DIRECTIONS];
        for (size_t i = heap * depth; i < (heap + 1) * depth; i++)
            if (maxima->heaps[i] > bar) {
                values[kept++] = maxima->heaps[i];
                counts[heap]++;
            }
    }
    parcel_take(parcel, values, kept, sizeof *values);
    return true;
}

static bool merge_maxima(Ledger *ledger, Span span, Unread *unread, GError **error) {
    const uint32_t *counts = parcel_next(unread, heap_count(ledger), sizeof *counts, error);
    for (size_t heap = 0; !*error && heap < heap_count(ledger); heap++) {
        const double *values = parcel_next(unread, counts[heap], sizeof *values, error);
        if (values)
            maxima_offer(ledger->maxima, heap, values, counts[heap]);
    }
    ledger->maxima->shuffle_count += span.end - span.first;
    return !*error;
}

typedef struct {
    uint64_t stored, level_count, gains, losses;
} Counts;

/* With the bars, so that the control shuffles need nothing else. */
static void pack_ranking(Parcel *parcel, const Ledger *ledger) {
    const Ranking *ranking = ledger->ranking;
    Counts counts = {ranking->stored, ranking->level_count, ranking->gains, ranking->losses};
    parcel_copy(parcel, &counts);
    parcel_lend(parcel, ledger->bars, ledger->data->gene_count, sizeof(Bars));
    parcel_lend(parcel, ranking->pairs, ranking->stored, sizeof *ranking->pairs);
    parcel_lend(parcel, ranking->levels, ranking->level_count, sizeof *ranking->levels);
    parcel_lend(parcel, ranking->ranks, ranking->level_count, sizeof *ranking->ranks);
}

static bool merge_ranking(Ledger *ledger, Unread *unread, GError **error) {
    Counts counts;
    if (!parcel_read(unread, &counts, 1, sizeof counts, error))
        return false;
    if (counts.stored > counts.level_count || counts.level_count > unread->size)
        return fail(error, ERROR_INTERNAL, "A shard holds less than it should.");
    Ranking *ranking = ledger->ranking = g_new(Ranking, 1);
    *ranking = (Ranking){.stored = counts.stored,
                         .gains = counts.gains,
                         .losses = counts.losses,
                         .level_count = counts.level_count};
    ranking->pairs = try_new(Kept, counts.stored + 1, error);
    return ranking_make_room(ranking, counts.level_count + 1, error) &&
           parcel_read(unread, ledger->bars, ledger->data->gene_count, sizeof(Bars), error) &&
           parcel_read(unread, ranking->pairs, counts.stored, sizeof *ranking->pairs, error) &&
           parcel_read(unread, ranking->levels, counts.level_count, sizeof *ranking->levels,
                       error) &&
           parcel_read(unread, ranking->ranks, counts.level_count, sizeof *ranking->ranks, error);
}

static bool merge_controls(Ranking *ranking, Span span, Unread *unread, GError **error) {
    const uint64_t *counts = parcel_next(unread, ranking->level_count + 1, sizeof *counts, error);
    for (size_t i = 0; counts && i <= ranking->level_count; i++)
        if (counts[i])
            ranking->controls[i] += counts[i];
    ranking->control_shuffles += span.end - span.first;
    return counts;
}

static bool merge_counts(Ledger *ledger, Unread *unread, GError **error) {
    const uint64_t *counts =
        parcel_next(unread, ledger->counter.count_length, sizeof *counts, error);
    for (size_t i = 0; counts && i < ledger->counter.count_length; i++)
        ledger->counts[i] += counts[i];
    return counts;
}

Parcel *results_pack(const Ledger *ledger, Span span, GError **error) {
    g_autoptr(Parcel) parcel = parcel_new();
    if (span.pass == PASS_PARTNERS)
        parcel_lend(parcel, ledger->sums + span.first * PANEL, (span.end - span.first) * PANEL,
                    sizeof(PartnerSums));
    else if (span.pass == PASS_OBSERVED)
        pack_ranking(parcel, ledger);
    else if (span.pass == PASS_CONTROLS)
        parcel_lend(parcel, (const void *)ledger->ranking->controls,
                    ledger->ranking->level_count + 1, sizeof(uint64_t));
    else if (span.pass == PASS_COUNTS)
        parcel_lend(parcel, ledger->counts, ledger->counter.count_length, sizeof *ledger->counts);
    else if (!pack_maxima(parcel, ledger, span, error))
        return nullptr;
    return g_steal_pointer(&parcel);
}

bool results_merge(Ledger *ledger, Span span, Unread *unread, GError **error) {
    switch (span.pass) {
    case PASS_PARTNERS:
        return parcel_read(unread, ledger->sums + span.first * PANEL,
                           (span.end - span.first) * PANEL, sizeof(PartnerSums), error);
    case PASS_BARS:
        return merge_maxima(ledger, span, unread, error);
    case PASS_OBSERVED:
        return merge_ranking(ledger, unread, error);
    case PASS_COUNTS:
        return merge_counts(ledger, unread, error);
    default:
        return merge_controls(ledger->ranking, span, unread, error);
    }
}
