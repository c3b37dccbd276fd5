#include "core/differential/differential.h"

#include "server/methods/run.h"

static const Parameter differential_parameters[] = {
    {"test", PARAMETER_CHOICE,
     "t and wilcoxon set each stage against the rest; f and sam compare all stages' means; copa, "
     "outlier_sum and barcode look for genes that are high in some samples only.",
     .choices = NAMES("t", "wilcoxon", "f", "sam", "copa", "outlier_sum", "barcode"),
     .required = true, .basic = true},
    {"permutations", PARAMETER_INTEGER,
     "The label shuffles that give the p-values. Without blocks, t, wilcoxon and f use at most "
     "200, to check their q-values.",
     "1000", 1, 1e6},
    {},
};

static const ResultTable genes_table = {
    "genes",
    "differential_genes",
    "Every tested gene, best first.",
    (const Column[]){
        {"gene", COLUMN_GENE, "The row's id."},
        {"symbol", COLUMN_SYMBOL, "Its symbol."},
        {"rank", COLUMN_INTEGER, "Its place, from 1."},
        {"statistic", COLUMN_NUMBER,
         "The test's statistic; empty where the test cannot judge it. With more than two stages, t "
         "and wilcoxon give that of the stage that differs most from the rest."},
        {"change", COLUMN_NUMBER, "The last stage's mean less the first's, in normalised values."},
        {"p", COLUMN_NUMBER, "The chance of so strong a statistic if stage made no difference."},
        {"q", COLUMN_NUMBER, "The share of false discoveries to expect down to this gene."},
        {"samr_q", COLUMN_NUMBER, "For sam: the laxer q-value that R's samr reports."},
        {},
    },
    .significant_only = true,
};

static const Column differential_summary[] = {
    {"genes_tested", COLUMN_INTEGER, "The genes left after preparation."},
    {"significant", COLUMN_INTEGER, "The genes with q at most fdr."},
    {"s0", COLUMN_NUMBER, "For sam: the constant added to each gene's spread."},
    {"scale", COLUMN_TEXT, "The scale that the values were taken to have."},
    {"normalize", COLUMN_TEXT, "The normalisation that was applied."},
    {},
};

static DifferentialOptions options_of(const Run *job) {
    return (DifferentialOptions){run_choice(job, "test"), run_count(job, "permutations"),
                                 run_count(job, "seed")};
}

static bool plan_differential(Run *run, Estimate *estimate, GError **error) {
    DifferentialOptions options = options_of(run);
    double genes = (double)run->gene_count, cells = genes * (double)run->design->sample_count;
    double shuffles = (double)differential_shuffles(&options, run->design);
    *estimate =
        (Estimate){4e-8 * cells + shuffles * (2e-8 * genes + 2e-10 * cells),
                   3 * sizeof(double) * cells + sizeof(float) * genes * fmin(shuffles, 1000)};
    if (!run_is_small(run))
        return true;
    Preparation preparation = run_preparation(run);
    g_autoptr(Matrix) matrix = run_matrix(run, error);
    return matrix &&
           prepare_normalized(matrix, run->design, &preparation, run->task, run->report, error);
}

static bool run_differential(Run *run, GError **error) {
    DifferentialOptions options = options_of(run);
    Preparation preparation = run_preparation(run);
    Task preparing = task_phase(run->task, "preparing", 0, 0.1);
    g_autoptr(Matrix) matrix = run_matrix(run, error);
    if (!matrix ||
        !prepare_normalized(matrix, run->design, &preparation, preparing, run->report, error))
        return false;
    g_autoptr(Differential) result =
        differential_test(matrix, run->design, &options,
                          task_phase(run->task, "testing", 0.1, 0.95), run->report, error);
    if (!result)
        return false;
    size_t significant = 0;
    double fdr = run_number(run, "fdr");
    for (size_t rank = 0; rank < result->gene_count; rank++) {
        const TestedGene *tested = &result->genes[rank];
        const Gene *gene = &matrix->genes[tested->row];
        significant += tested->q <= fdr;
        run_add_row(run, &genes_table, text_cell(gene->name), text_cell(gene->symbol),
                    number_cell(rank + 1), number_cell(tested->statistic),
                    number_cell(tested->change), number_cell(tested->p), number_cell(tested->q),
                    number_cell(tested->samr_q));
    }
    run_summarize(run, "genes_tested", number_cell(result->gene_count));
    run_summarize(run, "significant", number_cell(significant));
    run_summarize(run, "s0", number_cell(result->s0));
    run_summarize_preparation(run, &preparation);
    return true;
}

static bool rank_differential(const Run *job, Matrix *matrix, const Design *design, Task task,
                              size_t *order, GError **error) {
    Preparation preparation = run_preparation(job);
    return prepare_normalized(matrix, design, &preparation, task_part(task, 0, 0.5), nullptr,
                              error) &&
           differential_rank(matrix, design, run_choice(job, "test"), task_part(task, 0.5, 1),
                             order, error);
}

const Method differential_method = {
    .name = "differential",
    .title = "Differential expression",
    .help = "Which genes differ between the stages by one of the usual tests?",
    .citation = "SAM: Tusher et al. 2001; COPA: Tomlins et al. 2005; outlier sum: Tibshirani and "
                "Hastie 2007; barcode: Zilliox and Irizarry 2007",
    .min_stages = 2,
    .max_stages = MAX_STAGES,
    .min_stage_size = 2,
    .parameters =
        GROUPS(differential_parameters, stage_parameters, normalize_parameters, seed_parameters),
    .summary = differential_summary,
    .tables = TABLES(&genes_table),
    .plan = plan_differential,
    .run = run_differential,
    .rank_genes = rank_differential,
};
