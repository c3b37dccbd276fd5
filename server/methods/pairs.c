#include "server/methods/pairs.h"

#include <inttypes.h>
#include <stdlib.h>

#include "server/json.h"

const Parameter permutation_parameters[] = {
    {"permutations", PARAMETER_INTEGER, "The label shuffles that set each gene's bar.", "1000", 1,
     1e6, .basic = true},
    {},
};

const Parameter correlation_parameters[] = {
    {"correlation", PARAMETER_CHOICE, "spearman correlates ranks, which outliers sway less.",
     "\"pearson\"", .choices = NAMES("pearson", "spearman"), .basic = true},
    {},
};

const Parameter pair_parameters[] = {
    {"controls", PARAMETER_INTEGER, "The label shuffles that give the q-values.", "100", 1, 1e5},
    {"alpha", PARAMETER_NUMBER, "The level of the test that a pair must pass to be kept.", "0.05",
     1e-6, 0.5},
    {"covariates", PARAMETER_COLUMNS,
     "Columns such as purity or batch, whose effect is taken out of each gene within each stage.",
     .basic = true},
    {"max_missing", PARAMETER_NUMBER,
     "A row that misses more than this share of either stage is left out.", "0.6", 0, 1},
    {"collapse", PARAMETER_CHOICE, "Average the rows that share an id or a symbol, or none.",
     "\"id\"", .choices = NAMES("id", "symbol", "none")},
    {"top_variable", PARAMETER_INTEGER,
     "Test only this many genes, the most variable. Half the genes take a quarter of the time.",
     nullptr, 3, 1e7, .basic = true},
    {"max_pairs", PARAMETER_INTEGER, "How many of the best pairs to store. All are counted.",
     "1000000", 1, 5e6},
    {},
};

const Column pair_summary[] = {
    {"genes_tested", COLUMN_INTEGER, "The genes left after preparation."},
    {"pairs_tested", COLUMN_INTEGER, "The pairs of those genes."},
    {"kept", COLUMN_INTEGER, "The pairs that passed the test at alpha."},
    {"kept_gain", COLUMN_INTEGER, "Those whose correlation is stronger in the late stage."},
    {"kept_loss", COLUMN_INTEGER, "Those whose correlation is stronger in the early stage."},
    {"significant", COLUMN_INTEGER, "The kept pairs with q at most fdr."},
    {"expected_by_chance", COLUMN_NUMBER, "How many pairs are kept when the labels are shuffled."},
    {"truncated", COLUMN_BOOLEAN, "Whether more pairs were kept than max_pairs let it store."},
    {"scale", COLUMN_TEXT, "The scale that the values were taken to have."},
    {"normalize", COLUMN_TEXT, "The normalisation that was applied."},
    {},
};

const ResultTable hubs_table = {
    "hubs",
    "pair_hubs",
    "The genes of the significant pairs, those with the most partners first.",
    (const Column[]){
        {"gene", COLUMN_GENE, "The row's id."},
        {"symbol", COLUMN_SYMBOL, "Its symbol."},
        {"gains", COLUMN_INTEGER, "Its significant pairs that are stronger in the late stage."},
        {"losses", COLUMN_INTEGER, "Its significant pairs that are stronger in the early stage."},
        {},
    },
};

static const Kernel *kernel_of(const Run *run) {
    return kernel_find(run_kernel(run), nullptr);
}

Correlation pair_correlation(const Run *job) {
    return member(job->parameters, "correlation") ? run_choice(job, "correlation")
                                                  : CORRELATION_PEARSON;
}

void pair_input_clear(PairInput *input) {
    matrix_free(input->matrix);
    pair_data_free(input->data);
}

bool pair_input_read(Run *run, const Run *job, PairInput *input, GError **error) {
    Task task = task_phase(run->task, "preparing", 0, 0.02);
    size_t sizes[STAGES];
    *input = (PairInput){run_matrix(job, error), run_preparation(job), nullptr,
                         task_part(run->task, 0.02, 0.99)};
    if (!input->matrix || !pair_sizes(job->design, sizes, job->report, error) ||
        !prepare_for_pairs(input->matrix, job->design, &input->preparation, task_part(task, 0, 0.8),
                           job->report, error))
        return false;
    input->data = pair_data_new(input->matrix, job->design, pair_correlation(job), kernel_of(run),
                                task_part(task, 0.8, 1), error);
    g_clear_pointer(&input->matrix->values, g_free);
    if (input->data)
        input->data->executor = run->executor;
    return input->data;
}

SearchOptions pair_search_options(const Run *job) {
    return (SearchOptions){
        .seed = run_count(job, "seed"),
        .permutations = (size_t)member_number(job->parameters, "permutations"),
        .controls = run_count(job, "controls"),
        .alpha = run_number(job, "alpha"),
        .max_pairs = run_count(job, "max_pairs"),
    };
}

Estimate pair_estimate(const Run *run, const Run *job, Workload work) {
    work.sample_count = job->design->sample_count;
    return (Estimate){search_seconds(kernel_of(run), &work),
                      search_bytes(kernel_of(run), &work, task_threads(run->task))};
}

/* At most this many will be tested. */
static bool count_genes(Run *run, size_t *count, GError **error) {
    Preparation preparation = run_preparation(run);
    *count = run->gene_count;
    if (run_is_small(run)) {
        g_autoptr(Matrix) matrix = run_matrix(run, error);
        if (!matrix ||
            !prepare_normalized(matrix, run->design, &preparation, run->task, run->report, error))
            return false;
        *count = matrix->gene_count;
    }
    if (preparation.top_variable)
        *count = MIN(*count, preparation.top_variable);
    return pair_check_genes(*count, error);
}

bool pair_plan(Run *run, size_t permutations, double kept_share, Estimate *estimate,
               GError **error) {
    SearchOptions options = pair_search_options(run);
    Workload work = {.labellings = permutations + options.controls + 20, .exact_share = kept_share};
    size_t sizes[STAGES];
    if (permutations && !(work.depth = maxima_depth(options.alpha, permutations, error)))
        return false;
    if (!pair_sizes(run->design, sizes, run->report, error) ||
        !count_genes(run, &work.gene_count, error))
        return false;
    work.stored =
        MIN(options.max_pairs, (size_t)(kept_share * (double)pair_count(work.gene_count)));
    work.described = work.stored;
    *estimate = pair_estimate(run, run, work);
    return true;
}

typedef struct {
    size_t gene, counts[2];
} Hub;

static int compare_hubs(const void *left, const void *right) {
    const Hub *x = left, *y = right;
    size_t first = x->counts[0] + x->counts[1], second = y->counts[0] + y->counts[1];
    return first != second ? (first > second ? -1 : 1) : (x->gene < y->gene ? -1 : 1);
}

static void add_hubs(Run *run, const Matrix *matrix, const Ranking *ranking, size_t significant) {
    g_autofree Hub *hubs = g_new0(Hub, matrix->gene_count);
    for (size_t gene = 0; gene < matrix->gene_count; gene++)
        hubs[gene].gene = gene;
    for (size_t i = 0; i < MIN(significant, ranking->stored); i++) {
        const Kept *kept = &ranking->pairs[i];
        hubs[kept->a].counts[kept->is_loss]++;
        hubs[kept->b].counts[kept->is_loss]++;
    }
    qsort(hubs, matrix->gene_count, sizeof(Hub), compare_hubs);
    for (size_t i = 0; i < matrix->gene_count && hubs[i].counts[0] + hubs[i].counts[1] > 0; i++) {
        const Gene *gene = &matrix->genes[hubs[i].gene];
        run_add_row(run, &hubs_table, text_cell(gene->name), text_cell(gene->symbol),
                    number_cell((double)hubs[i].counts[0]), number_cell((double)hubs[i].counts[1]));
    }
}

void pair_report(Run *run, const PairInput *input, const Found *found) {
    const Ranking *ranking = found->ranking;
    uint64_t kept = ranking_kept(ranking);
    uint64_t significant = ranking_significant(ranking, run_number(run, "fdr"));
    task_phase(run->task, "storing", 0.99, 1);
    run_summarize(run, "genes_tested", number_cell((double)found->gene_count));
    run_summarize(run, "pairs_tested", number_cell((double)pair_count(found->gene_count)));
    run_summarize(run, "kept", number_cell((double)kept));
    run_summarize(run, "kept_gain", number_cell((double)ranking->gains));
    run_summarize(run, "kept_loss", number_cell((double)ranking->losses));
    run_summarize(run, "significant", number_cell((double)significant));
    run_summarize(run, "expected_by_chance", number_cell(ranking_expected(ranking)));
    run_summarize(run, "truncated", number_cell(kept > ranking->stored));
    run_summarize_preparation(run, &input->preparation);
    if (kept > ranking->stored)
        report_note(run->report,
                    "%" PRIu64
                    " pairs were kept, and the best %zu of them are stored (`max_pairs`). "
                    "The summary and the q-values count them all; the hubs count the stored ones.",
                    kept, ranking->stored);
    add_hubs(run, input->matrix, ranking, significant);
}
