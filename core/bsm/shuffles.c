/* Counts the outcomes of all genes on shuffled labels.
 *
 * A shuffle moves no data: it only changes each stage's mask. The masks are made a batch at a time,
 * and a tile of genes meets the whole batch while it is in the cache. Each worker has its own
 * counts, and whole numbers add up the same in any order. */
#include "core/base/memory.h"
#include "core/bsm/steps.h"

enum { WORDS_PER_BATCH = 1 << 14, LEAST_BATCH = 16, CACHE_LINE_COUNTS = 8 };

typedef struct {
    const States *states;
    const Rules *rules;
    const Design *design;
    Judge *judge;
    uint64_t seed;
    size_t first, batch_size; /* the shuffles at hand */
    size_t mask_words;        /* of one shuffle */
    uint64_t *masks;
    size_t profile_count, counts_per_worker;
    uint64_t *counts; /* for each worker: by profile, then by term */
} Shuffling;

/* `order` is as design_shuffle gives it, or nullptr for the true labels. */
static void make_masks(const Shuffling *work, const size_t *order, uint64_t *masks) {
    const Design *design = work->design;
    memset(masks, 0, work->mask_words * sizeof(uint64_t));
    for (size_t k = 0; k < design->stage_count; k++, masks += work->states->words)
        for (size_t p = design->stage_starts[k]; p < design->stage_starts[k + 1]; p++) {
            size_t sample = order ? order[p] : p;
            masks[sample / WORD_BITS] |= UINT64_C(1) << sample % WORD_BITS;
        }
}

static void shuffle_labels(void *context, size_t index, [[maybe_unused]] int worker) {
    const Shuffling *work = context;
    g_autofree size_t *order = g_new(size_t, work->design->sample_count);
    design_shuffle(work->design, work->seed, work->first + index, order);
    make_masks(work, order, work->masks + index * work->mask_words);
}

static void judge(const Shuffling *work, size_t tile, size_t labelling, Outcomes *outcomes) {
    const States *states = work->states;
    work->judge(&states->tiles[tile], work->masks + labelling * work->mask_words, states->words,
                work->rules, outcomes);
}

static void count_tile(void *context, size_t tile, int worker) {
    const Shuffling *work = context;
    uint64_t *profile_counts = work->counts + (size_t)worker * work->counts_per_worker;
    uint64_t *term_counts = profile_counts + work->profile_count;
    size_t genes = MIN(TILE, work->states->gene_count - tile * TILE);
    for (size_t b = 0; b < work->batch_size; b++) {
        Outcomes outcomes;
        judge(work, tile, b, &outcomes);
        for (size_t g = 0; g < genes; g++) {
            profile_counts[outcomes.profiles[g]]++;
            term_counts[outcomes.terms[g]]++;
        }
    }
}

static bool count_batches(Shuffling *work, size_t shuffles, size_t full_batch, Task task,
                          GError **error) {
    for (work->first = 0; work->first < shuffles; work->first += full_batch) {
        work->batch_size = MIN(full_batch, shuffles - work->first);
        Task batch = task_part(task, (double)work->first / (double)shuffles,
                               (double)(work->first + work->batch_size) / (double)shuffles);
        if (!parallel_for(task_part(batch, 0, 0), work->batch_size, shuffle_labels, work, error) ||
            !parallel_for(batch, work->states->tile_count, count_tile, work, error))
            return false;
    }
    return true;
}

bool tally_outcomes(const States *states, const Rules *rules, const Design *design,
                    const BsmOptions *options, Task task, Tally *tally, GError **error) {
    Shuffling work = {states,
                      rules,
                      design,
                      choose_judge(options->kernel),
                      options->seed,
                      .mask_words = design->stage_count * states->words,
                      .profile_count = profile_count(design->stage_count)};
    size_t workers = (size_t)task_threads(task), kinds = work.profile_count + rules->term_count;
    size_t full_batch = MAX(LEAST_BATCH, WORDS_PER_BATCH / work.mask_words);
    work.counts_per_worker = kinds + CACHE_LINE_COUNTS;
    work.counts = try_new(uint64_t, workers *work.counts_per_worker, error);
    if (!work.counts)
        return false;
    *tally = (Tally){states->gene_count, options->permutations, g_new(Outcomes, states->tile_count),
                     work.counts, work.counts + work.profile_count};

    g_autofree uint64_t *masks = work.masks = g_new(uint64_t, full_batch *work.mask_words);
    make_masks(&work, nullptr, masks);
    for (size_t tile = 0; tile < states->tile_count; tile++)
        judge(&work, tile, 0, &tally->observed[tile]);
    if (!count_batches(&work, options->permutations, full_batch, task, error))
        return false;
    for (size_t worker = 1; worker < workers; worker++)
        for (size_t i = 0; i < kinds; i++)
            work.counts[i] += work.counts[worker * work.counts_per_worker + i];
    return true;
}

void tally_clear(Tally *tally) {
    g_free(tally->observed);
    g_free(tally->profile_counts);
}
