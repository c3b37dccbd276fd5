/* What turns a stage's counts into its state and its terms of the switch score. */
#include "core/bsm/steps.h"
#include "core/stats/ranks.h"

/* Stages of different sizes can give one score, rounded differently. */
static const double SAME_SCORE = 1e-9;

static void merge_close_scores(double *scores, size_t count) {
    g_autofree Ranked *sorted = g_new(Ranked, 2 * count);
    sort_present(scores, count, sorted);
    for (size_t i = 1, first = 0; i < count; i++) {
        if (sorted[i].value > sorted[first].value + SAME_SCORE)
            first = i;
        scores[sorted[i].index] = sorted[first].value;
    }
}

Rules rules_for(const Design *design, double mp) {
    size_t terms = design->sample_count + design->stage_count;
    int number_bits = (int)g_bit_storage(terms);
    /* A term is at most the root of its stage's size, which takes half as many bits as its number.
     * That leaves 38 bits for the fraction with 20,000 samples, and 50 with 100. */
    int fraction_bits = 60 - number_bits - number_bits / 2;
    Rules rules = {design->stage_count, terms, .term_mask = (INT64_C(1) << number_bits) - 1,
                   .scores = g_new0(double, terms)};
    for (size_t k = 0, term = 0; k < design->stage_count; k++) {
        int64_t size = (int64_t)design->stage_sizes[k];
        double root = sqrt((double)size);
        int64_t step = (int64_t)llround(ldexp(1 / root, fraction_bits)) << number_bits;
        rules.stages[k].needed = (int64_t)samples_needed(mp, design->stage_sizes[k]);
        rules.stages[k].slope = 2 * step + 1;
        rules.stages[k].intercept = (int64_t)term - size * step;
        for (int64_t count = 0; count <= size; count++)
            rules.scores[term++] = (double)(2 * count - size) / root;
    }
    merge_close_scores(rules.scores, terms);
    return rules;
}

void rules_clear(Rules *rules) {
    g_free(rules->scores);
}
