#include "server/methods/rivals.h"

#include "core/rivals/daga.h"
#include "core/rivals/ecf.h"
#include "core/rivals/fisher.h"

static const ResultTable pairs_table = {
    "pairs",
    "rival_pairs",
    "The pairs that passed the test, by falling score.",
    (const Column[]){
        PAIR_GENE_COLUMNS,
        PAIR_CORRELATION_COLUMNS,
        {"statistic", COLUMN_NUMBER, "The method's statistic."},
        {"p", COLUMN_NUMBER, "Its nominal p-value, not adjusted for the number of pairs."},
        PAIR_RANK_COLUMNS,
        {},
    },
    .significant_only = true,
};

const ResultTable daga_null_table = {
    "fit",
    "daga_fit",
    "The normal distributions whose ratio is the null, the early stage first.",
    (const Column[]){
        {"stage", COLUMN_TEXT, "The stage."},
        {"mean", COLUMN_NUMBER, "The mean of all pairs' Fisher z."},
        {"sd", COLUMN_NUMBER, "Their standard deviation."},
        {},
    },
};

typedef bool (*Searcher)(const PairData *data, const SearchOptions *options, Task task,
                         Found *found, GError **error);

static void add_results(Run *run, const PairInput *input, const Found *found) {
    pair_report(run, input, found);
    for (size_t i = 0; i < found->ranking->stored; i++) {
        const Kept *kept = &found->ranking->pairs[i];
        const Details *details = &found->details[i];
        run_add_row(run, &pairs_table, pair_gene_cells(input->matrix, kept),
                    number_cell(details->r[EARLY]), number_cell(details->r[LATE]),
                    number_cell(details->statistic), number_cell(details->p[0]),
                    number_cell(kept->score), number_cell(found->ranking->q[i]));
    }
}

static bool run_searcher(Run *run, Searcher search, GError **error) {
    SearchOptions options = pair_search_options(run);
    g_auto(PairInput) input = {};
    g_auto(Found) found = {};
    if (!pair_input_read(run, run, &input, error) ||
        !search(input.data, &options, input.task, &found, error))
        return false;
    add_results(run, &input, &found);
    return true;
}

static bool plan_fisher(Run *run, Estimate *estimate, GError **error) {
    return pair_plan(run, run_count(run, "permutations"), 0, estimate, error);
}

static bool plan_single_test(Run *run, Estimate *estimate, GError **error) {
    return pair_plan(run, 0, run_number(run, "alpha"), estimate, error);
}

static bool run_fisher(Run *run, GError **error) {
    return run_searcher(run, fisher_run, error);
}

static bool run_ecf(Run *run, GError **error) {
    report_note(run->report,
                "ECF also responds to a change in a gene's level or spread, so its pairs need not "
                "have changed their correlation. Compare the early r with the late r.");
    return run_searcher(run, ecf_run, error);
}

static bool run_daga(Run *run, GError **error) {
    SearchOptions options = pair_search_options(run);
    g_auto(PairInput) input = {};
    g_auto(Found) found = {};
    DagaStatistic daga;
    if (!pair_input_read(run, run, &input, error) ||
        !daga_run(input.data, &options, input.task, &found, &daga, error))
        return false;
    add_results(run, &input, &found);
    for (int stage = 0; stage < STAGES; stage++)
        run_add_row(run, &daga_null_table, text_cell(run->design->stage_names[stage]),
                    number_cell(daga.null.mean[stage]), number_cell(daga.null.sd[stage]));
    report_note(run->report,
                "DAGA kept the ratios below %.4g or above %.4g. Most such ratios have an early "
                "correlation that is near 0 by chance: go by q, or run SIG or Fisher.",
                daga.low, daga.high);
    return true;
}

const Method fisher_method = {
    .name = "fisher",
    .title = "Changed correlation (Fisher)",
    .help = "Which gene pairs change their correlation in any way, its sign included?",
    PAIR_STAGES,
    .parameters = GROUPS(stage_parameters, permutation_parameters, correlation_parameters,
                         pair_parameters, normalize_parameters, seed_parameters),
    .summary = pair_summary,
    .tables = TABLES(&pairs_table, &hubs_table),
    .plan = plan_fisher,
    .run = run_fisher,
};

const Method ecf_method = {
    .name = "ecf",
    .title = "Changed regression lines (ECF)",
    .help = "For which gene pairs does the line that predicts one from the other change?",
    .citation = "Lai et al. 2004",
    PAIR_STAGES,
    .parameters = GROUPS(stage_parameters, pair_parameters, normalize_parameters, seed_parameters),
    .summary = pair_summary,
    .tables = TABLES(&pairs_table, &hubs_table),
    .plan = plan_single_test,
    .run = run_ecf,
};

const Method daga_method = {
    .name = "daga",
    .title = "Extreme correlation ratios (DAGA)",
    .help = "Which gene pairs have an extreme ratio of late to early correlation, among all pairs?",
    .citation = "Yoon et al. 2006",
    PAIR_STAGES,
    .parameters = GROUPS(stage_parameters, correlation_parameters, pair_parameters,
                         normalize_parameters, seed_parameters),
    .summary = pair_summary,
    .tables = TABLES(&pairs_table, &hubs_table, &daga_null_table),
    .plan = plan_single_test,
    .run = run_daga,
};
