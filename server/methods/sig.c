#include "server/methods/sig.h"

const char *const direction_names[] = {[GAIN] = "gain", [LOSS] = "loss"};

static const Parameter sig_parameters[] = {
    {"direction", PARAMETER_CHOICE,
     "Report pairs that gain co-expression in the late stage, that lose it, or both.", "\"both\"",
     .choices = NAMES("both", "gain", "loss"), .basic = true},
    {"floor", PARAMETER_NUMBER,
     "The ratio's denominator counts as at least this many standard errors.", "1", 0, 100},
    {"step_variance", PARAMETER_NUMBER,
     "The variance of the random walk's step; by default fitted for each gene.", nullptr, 1e-6,
     100},
    {"selection", PARAMETER_CHOICE,
     "adjusted sets each gene's bar by label shuffles; nominal, by its random-walk null.",
     "\"adjusted\"", .choices = NAMES("adjusted", "nominal")},
    {"preset", PARAMETER_CHOICE, "paper means floor 0, step_variance 2 and selection nominal.",
     .choices = NAMES("paper")},
    {},
};

static const ResultTable pairs_table = {
    "pairs",
    "sig_pairs",
    "The pairs that passed both genes' bars, by falling score.",
    (const Column[]){
        PAIR_GENE_COLUMNS,
        {"direction", COLUMN_TEXT, "gain or loss of co-expression in the late stage."},
        PAIR_CORRELATION_COLUMNS,
        {"ratio", COLUMN_NUMBER,
         "The stronger stage's Fisher z over the weaker's; negative where their signs differ."},
        {"p_a", COLUMN_NUMBER, "The nominal p-value under the first gene's random-walk null."},
        {"p_b", COLUMN_NUMBER, "The same under the second gene's."},
        {"adjusted_p", COLUMN_NUMBER, "The higher of the two genes' Westfall-Young p-values."},
        PAIR_RANK_COLUMNS,
        {},
    },
    .significant_only = true,
};

const ResultTable sig_nulls_table = {
    "nulls",
    "sig_nulls",
    "Each tested gene's random-walk null, and its bars.",
    (const Column[]){
        {"gene", COLUMN_GENE, "The row's id."},
        {"mean", COLUMN_NUMBER, "The mean of its partners' Fisher z in the early stage."},
        {"sd", COLUMN_NUMBER, "Their standard deviation."},
        {"step_variance", COLUMN_NUMBER, "The variance of the step from the early z to the late."},
        {"gain_bar", COLUMN_NUMBER, "The size of ratio that a gain with this gene must exceed."},
        {"loss_bar", COLUMN_NUMBER, "The same for a loss."},
        {},
    },
};

SigOptions sig_options(const Run *job) {
    return (SigOptions){run_number(job, "floor"), run_number(job, "step_variance"),
                        run_choice(job, "selection"), run_choice(job, "direction")};
}

static bool plan_sig(Run *run, Estimate *estimate, GError **error) {
    SigOptions options = sig_options(run);
    /* A step variance that was not fitted can pass several times alpha of all pairs. */
    double passing = run_number(run, "alpha") * (isnan(options.step_variance) ? 1 : 2);
    if (options.selection == SELECTION_NOMINAL)
        return pair_plan(run, 0, passing, estimate, error);
    /* Without a floor, no screen can rule out a pair whose weaker correlation is near 0. */
    double survivors = options.floor < 0.1 ? 0.05 : 0;
    return pair_plan(run, run_count(run, "permutations"), survivors, estimate, error);
}

static void add_pairs(Run *run, const Matrix *matrix, const Found *found) {
    for (size_t i = 0; i < found->ranking->stored; i++) {
        const Kept *kept = &found->ranking->pairs[i];
        const Details *details = &found->details[i];
        run_add_row(run, &pairs_table, pair_gene_cells(matrix, kept),
                    text_cell(direction_names[kept->direction]), number_cell(details->r[EARLY]),
                    number_cell(details->r[LATE]), number_cell(details->statistic),
                    number_cell(details->p[0]), number_cell(details->p[1]),
                    number_cell(details->adjusted_p), number_cell(kept->score),
                    number_cell(found->ranking->q[i]));
    }
}

static bool run_sig(Run *run, GError **error) {
    SigOptions options = sig_options(run);
    SearchOptions search = pair_search_options(run);
    g_auto(PairInput) input = {};
    g_auto(Found) found = {};
    g_autofree Null *nulls = nullptr;
    if (!pair_input_read(run, run, &input, error) ||
        !sig_run(input.data, &options, &search, input.task, &found, &nulls, error))
        return false;
    pair_report(run, &input, &found);
    add_pairs(run, input.matrix, &found);
    for (size_t gene = 0; gene < found.gene_count; gene++)
        run_add_row(run, &sig_nulls_table, text_cell(input.matrix->genes[gene].name),
                    number_cell(nulls[gene].mean), number_cell(nulls[gene].sd),
                    number_cell(nulls[gene].step_variance), number_cell(found.bars[gene].of[GAIN]),
                    number_cell(found.bars[gene].of[LOSS]));
    report_note(run->report,
                "SIG finds pairs that are correlated in one stage and not in the other. For those "
                "that change sign, or that weaken but stay correlated, run the Fisher method.");
    return true;
}

const Method sig_method = {
    .name = "sig",
    .title = "Gained and lost co-expression (SIG)",
    .help = "Which gene pairs gain or lose co-expression between an early and a late stage?",
    .citation = "Mo et al. 2009, BMC Genomics 10:340",
    PAIR_STAGES,
    .parameters =
        GROUPS(stage_parameters, permutation_parameters, sig_parameters, correlation_parameters,
               pair_parameters, normalize_parameters, seed_parameters),
    .presets =
        (const Preset[]){
            {"paper", "{\"floor\": 0.0, \"step_variance\": 2.0, \"selection\": \"nominal\"}"},
            {},
        },
    .summary = pair_summary,
    .tables = TABLES(&pairs_table, &hubs_table, &sig_nulls_table),
    .plan = plan_sig,
    .run = run_sig,
};
