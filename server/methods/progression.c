#include "core/sig/progression.h"

#include <string.h>

#include "server/json.h"
#include "server/methods/findings.h"
#include "server/methods/stored_rule.h"

static const Parameter parameters[] = {
    {"job", PARAMETER_JOB, "The job whose pairs to judge.", .choices = NAMES(PAIR_METHODS),
     .required = true, .basic = true},
    {"top", PARAMETER_INTEGER,
     "How many of its best pairs to take; by default the significant ones.", nullptr, 1, 1e6,
     .basic = true},
    {"permutations", PARAMETER_INTEGER, "The label shuffles that give the p-values.", "1000", 1,
     1e6},
    {},
};

static const ResultTable scores_table = {
    "scores",
    "progression_scores",
    "Each pair's progression score, in the order of the job's pairs.",
    (const Column[]){
        {"gene_a", COLUMN_GENE, "The pair's earlier row of the file."},
        {"gene_b", COLUMN_GENE, "Its later row."},
        {"direction", COLUMN_TEXT, "gain or loss of co-expression in the late stage."},
        {"ps", COLUMN_NUMBER, "log10 of its p-value with the stages swapped over its p-value."},
        {},
    },
};

static const ResultTable distribution_table = {
    "distribution",
    "progression_distribution",
    "The progression scores in bins, beside those of pairs kept on shuffled labels.",
    (const Column[]){
        {"low", COLUMN_NUMBER, "The bin holds scores from this one."},
        {"high", COLUMN_NUMBER, "It ends just below this one."},
        {"pairs", COLUMN_INTEGER, "The job's pairs in it."},
        {"shuffled", COLUMN_NUMBER, "The pairs that one shuffle puts in it, on average."},
        {},
    },
};

static bool plan_progression(Run *run, Estimate *estimate, GError **error) {
    g_autoptr(Run) job = run_open_earlier(run, run_text(run, "job"), error);
    size_t pairs = job ? findings_count(run, job, error) : 0;
    if (pairs == 0)
        return false;
    size_t permutations = has_stored_rule(job) ? run_count(run, "permutations") : 0;
    double by_chance = member_number(job->summary, "expected_by_chance");
    size_t genes = (size_t)member_number(job->summary, "genes_tested");
    Workload work = {.gene_count = genes,
                     .labellings = permutations,
                     .exact_share = fmin(by_chance / (double)pair_count(genes), 0.05),
                     .stored = pairs};
    work.described = 2 * permutations * MIN(work.stored, (size_t)by_chance);
    *estimate = pair_estimate(run, job, work);
    return true;
}

static Kept *kept_pairs(const Findings *chosen, const Rule *rule) {
    Kept *pairs = g_new(Kept, chosen->items->len);
    for (size_t i = 0; i < chosen->items->len; i++) {
        Item item = g_array_index(chosen->items, Item, i);
        bool is_loss = strcmp(chosen->groups->pdata[i], "loss") == 0;
        pairs[i] = (Kept){
            .a = item.a, .b = item.b, .direction = rule->statistic->direction_count > 1 && is_loss};
    }
    return pairs;
}

static bool shuffle(Run *run, const Findings *chosen, Progression *progression, GError **error) {
    g_auto(PairInput) input = {};
    if (!pair_input_read(run, chosen->job, &input, error))
        return false;
    g_autoptr(StoredRule) stored = stored_rule_read(chosen->job, input.data, error);
    if (!stored)
        return false;
    g_autofree Kept *pairs = kept_pairs(chosen, &stored->rule);
    return progression_run(input.data, &stored->rule, pairs, chosen->items->len,
                           run_count(run, "seed"), run_count(run, "permutations"), input.task,
                           progression, error);
}

static void add_distribution(Run *run, const Progression *progression, bool has_shuffles) {
    size_t first = 0, end = PS_BINS;
    while (progression->observed[first] + progression->shuffled[first] == 0)
        first++;
    while (progression->observed[end - 1] + progression->shuffled[end - 1] == 0)
        end--;
    double shuffles = has_shuffles ? run_number(run, "permutations") : NAN;
    for (size_t bin = first; bin < end; bin++)
        run_add_row(run, &distribution_table, number_cell(ps_bin_start(bin)),
                    number_cell(ps_bin_start(bin + 1)),
                    number_cell((double)progression->observed[bin]),
                    number_cell((double)progression->shuffled[bin] / shuffles));
}

static bool run_progression(Run *run, GError **error) {
    g_autoptr(Findings) chosen = findings_read(run, run_text(run, "job"), "direction", error);
    g_auto(Progression) progression = {};
    if (!chosen)
        return false;
    const GArray *rows = chosen->items;
    bool symmetric = !has_stored_rule(chosen->job);
    if (symmetric)
        progression = progression_of_symmetric(rows->len);
    else if (!shuffle(run, chosen, &progression, error))
        return false;
    report_note(run->report, "%s",
                symmetric
                    ? "This method's statistic is the same when the stages swap, so RS is 1 "
                      "and PS is 0 for any data. That says nothing against its pairs."
                    : "A ratio inverts when the stages swap, so RS is near 0 for any data: it "
                      "shows that the method has a direction, not that its pairs are right.");
    run_summarize(run, "pairs", number_cell(rows->len));
    run_summarize(run, "rs", number_cell(progression.rs));
    run_summarize(run, "rs_p", number_cell(progression.rs_p));
    run_summarize(run, "ps_mean", number_cell(progression.ps_mean));
    run_summarize(run, "ps_p", number_cell(progression.ps_p));
    for (size_t i = 0; i < rows->len; i++) {
        Item item = g_array_index(rows, Item, i);
        const Gene *genes = chosen->tested->genes;
        run_add_row(run, &scores_table, text_cell(genes[item.a].name),
                    text_cell(genes[item.b].name), text_cell(chosen->groups->pdata[i]),
                    number_cell(progression.scores[i]));
    }
    add_distribution(run, &progression, !symmetric);
    return true;
}

const Method progression_method = {
    .name = "progression",
    .title = "Progression scores",
    .help = "Do a job's gene pairs depend on the order of the two stages?",
    .citation = "Mo et al. 2009, BMC Genomics 10:340",
    .parameters = GROUPS(parameters, seed_parameters),
    .summary =
        (const Column[]){
            {"pairs", COLUMN_INTEGER, "The pairs that were judged."},
            {"rs", COLUMN_NUMBER, "The share of them that is kept again when the stages swap."},
            {"rs_p", COLUMN_NUMBER, "How often shuffled labels give a share this low."},
            {"ps_mean", COLUMN_NUMBER, "Their mean progression score."},
            {"ps_p", COLUMN_NUMBER, "How often shuffled labels give a mean this high."},
            {},
        },
    .tables = TABLES(&scores_table, &distribution_table),
    .plan = plan_progression,
    .run = run_progression,
};
