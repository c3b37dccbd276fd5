/* From the counts on shuffled labels to p-values and q-values, and the order of the genes. */
#include "core/bsm/steps.h"
#include "core/stats/fdr.h"
#include "core/stats/ranks.h"

static Profile observed_profile(const Tally *tally, size_t row) {
    return (Profile)tally->observed[row / TILE].profiles[row % TILE];
}

static size_t observed_term(const Tally *tally, size_t row) {
    return (size_t)tally->observed[row / TILE].terms[row % TILE];
}

static double p_value(const Tally *tally, double count) {
    return fmin(1, (1 + count) / ((double)tally->gene_count * (double)tally->shuffles));
}

/* By profile: the shuffled genes with any profile that is as rare. The observed gene itself counts
 * as one more of its own. The caller frees them. */
static double *count_tails(const Tally *tally, size_t profiles) {
    double *tails = g_new(double, profiles);
    for (size_t r = 0; r < profiles; r++)
        tails[r] = (double)tally->profile_counts[r];
    g_autofree Ranked *sorted = g_new(Ranked, 2 * profiles);
    sort_present(tails, profiles, sorted);
    double tail = 0;
    for (size_t i = 0, reached = 0; i < profiles; i++) {
        for (; reached < profiles && sorted[reached].value <= sorted[i].value + 1; reached++)
            tail += sorted[reached].value;
        tails[sorted[i].index] = tail;
    }
    return tails;
}

static double *profile_q_values(const Tally *tally, size_t profiles) {
    g_autofree double *tails = count_tails(tally, profiles);
    double *q = g_new(double, tally->gene_count);
    for (size_t g = 0; g < tally->gene_count; g++)
        q[g] = p_value(tally, tails[observed_profile(tally, g)]);
    benjamini_hochberg(q, tally->gene_count, q);
    return q;
}

static double *switch_q_values(const Tally *tally, const Rules *rules) {
    size_t terms = rules->term_count;
    g_autofree Ranked *sorted = g_new(Ranked, 2 * terms);
    g_autofree double *at_least = g_new0(double, terms);
    sort_present(rules->scores, terms, sorted);
    double tail = (double)tally->gene_count * (double)tally->shuffles;
    for (size_t i = 0, passed = 0; i < terms; i++) {
        for (; sorted[passed].value < sorted[i].value; passed++)
            tail -= (double)tally->term_counts[sorted[passed].index];
        at_least[sorted[i].index] = tail;
    }
    double *q = g_new(double, tally->gene_count);
    for (size_t g = 0; g < tally->gene_count; g++)
        q[g] = p_value(tally, at_least[observed_term(tally, g)]);
    benjamini_hochberg(q, tally->gene_count, q);
    return q;
}

/* The rows in the result's order: both q and p rise with a profile's count. */
static size_t *order_genes(const Tally *tally, const Rules *rules) {
    size_t genes = tally->gene_count, *rows = g_new(size_t, genes);
    g_autofree double *counts = g_new(double, genes), *negated = g_new(double, genes);
    for (size_t g = 0; g < genes; g++) {
        counts[g] = (double)tally->profile_counts[observed_profile(tally, g)];
        negated[g] = -rules->scores[observed_term(tally, g)];
    }
    order_by_keys(counts, negated, genes, rows);
    return rows;
}

static BsmProfile describe_profile(const Tally *tally, Profile profile, size_t stages, double q) {
    double count = (double)tally->profile_counts[profile];
    BsmProfile described = {
        .profile = profile,
        .shape = profile_shape(profile, stages),
        .p = p_value(tally, count),
        .expected = fmin((double)tally->gene_count, (1 + count) / (double)tally->shuffles),
        .q = q};
    profile_format(profile, stages, described.text);
    return described;
}

void assess_significance(const Tally *tally, const Rules *rules, BsmResult *result) {
    size_t profiles = profile_count(rules->stage_count);
    g_autofree double *q = profile_q_values(tally, profiles);
    g_autofree double *switch_q = switch_q_values(tally, rules);
    g_autofree BsmProfile **described = g_new0(BsmProfile *, profiles);
    result->gene_count = tally->gene_count;
    result->genes = g_new0(BsmGene, tally->gene_count);
    result->profiles = g_new(BsmProfile, MIN(profiles, tally->gene_count));
    g_autofree size_t *rows = order_genes(tally, rules);
    for (size_t i = 0; i < tally->gene_count; i++) {
        size_t row = rows[i];
        Profile profile = observed_profile(tally, row);
        if (!described[profile]) {
            described[profile] = &result->profiles[result->profile_count++];
            *described[profile] = describe_profile(tally, profile, rules->stage_count, q[row]);
        }
        described[profile]->count++;
        result->genes[i] = (BsmGene){row, described[profile],
                                     rules->scores[observed_term(tally, row)], switch_q[row]};
    }
}
