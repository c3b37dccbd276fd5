#include "core/differential/differential.h"

#include <math.h>
#include <stdatomic.h>

#include "core/base/text.h"
#include "core/differential/pooled.h"
#include "core/differential/sam.h"
#include "core/differential/statistics.h"
#include "core/stats/fdr.h"
#include "core/stats/means.h"

enum {
    CHECKING_SHUFFLES = 200, /* the most that check the q-values of a textbook test */
    RANKED_ROWS = 4 * TILE,
};

/* One value of each kind for each gene, in the matrix's order. */
typedef struct {
    double *statistic, *p, *q, *samr_q, *checked_q;
} Columns;

typedef struct {
    const Scorer *scorer;
    Columns columns;
} Textbook;

static void textbook_tile(void *context, size_t tile, [[maybe_unused]] int worker) {
    const Textbook *work = context;
    Moments moments[TILE];
    scorer_moments(work->scorer, tile, work->scorer->unshuffled, moments);
    for (size_t gene = tile * TILE; gene < MIN((tile + 1) * TILE, work->scorer->gene_count); gene++)
        work->columns.p[gene] =
            textbook_p(work->scorer->test, &moments[gene % TILE], &work->columns.statistic[gene]);
}

/* Textbook p-values are far too small in the tail where a small stage meets skewed values. This
 * gives the q-values that shuffles support, which are 0 for a gene that no shuffle reaches. */
static bool check_by_shuffles(Scorer *scorer, const DifferentialOptions *options, Task task,
                              double *q, GError **error) {
    size_t genes = scorer->gene_count, judged = 0;
    g_autofree double *statistics = g_new(double, genes);
    scorer->as_chi_square = true;
    scorer_run(scorer, scorer->unshuffled, 1, statistics);
    if (!pooled_p(scorer, options, statistics, task, q, nullptr, error))
        return false;
    for (size_t gene = 0; gene < genes; gene++)
        judged += !isnan(q[gene]);
    for (size_t gene = 0; gene < genes; gene++)
        q[gene] -= 1 / ((double)judged * (double)options->permutations);
    benjamini_hochberg(q, genes, q);
    return true;
}

static double stage_mean(const double *values, const Design *design, size_t stage) {
    return mean_of_present(values + design->stage_starts[stage], design->stage_sizes[stage]);
}

static void note_unjudged(Report *report, DifferentialTest test, size_t count) {
    const char *reason = "too few values, or no variation within the stages";
    if (test == TEST_BARCODE)
        reason = "values with a single mode";
    else if (test == TEST_COPA || test == TEST_OUTLIER_SUM)
        reason = "one value in more than half of the samples";
    if (count > 0)
        report_note(report,
                    "This test cannot judge %zu gene%s with %s. Such genes come last, with no "
                    "statistic and p = 1.",
                    count, plural(count), reason);
}

static TestedGene *list_genes(const Matrix *matrix, const Design *design, Columns columns,
                              const size_t *order) {
    TestedGene *genes = g_new(TestedGene, matrix->gene_count);
    double q = 0;
    for (size_t rank = 0; rank < matrix->gene_count; rank++) {
        size_t row = order[rank];
        const double *values = matrix_row(matrix, row);
        q = fmax(q, fmin(1, fmax(columns.q[row], columns.checked_q[row])));
        genes[rank] = (TestedGene){
            .row = row,
            .statistic = columns.statistic[row],
            .change =
                stage_mean(values, design, design->stage_count - 1) - stage_mean(values, design, 0),
            .p = fmin(1, columns.p[row]), /* fmin turns NAN into 1 */
            .q = q,
            .samr_q = columns.samr_q[row],
        };
    }
    return genes;
}

/* By rising p, then by falling size of the statistic, then by row. */
static void rank_genes(Columns columns, size_t count, size_t *order) {
    g_autofree double *p = g_new(double, count), *negated = g_new(double, count);
    for (size_t row = 0; row < count; row++) {
        p[row] = columns.p ? fmin(1, columns.p[row]) : 1;
        negated[row] = isnan(columns.statistic[row]) ? 1 : -fabs(columns.statistic[row]);
    }
    order_by_keys(p, negated, count, order);
}

static bool has_textbook_p(DifferentialTest test, const Design *design) {
    return !design->blocks && test < TEST_SAM;
}

size_t differential_shuffles(const DifferentialOptions *options, const Design *design) {
    return has_textbook_p(options->test, design) ? MIN(options->permutations, CHECKING_SHUFFLES)
                                                 : options->permutations;
}

static bool test_by_textbook(Scorer *scorer, DifferentialOptions options, Task task,
                             Columns columns, GError **error) {
    options.permutations = differential_shuffles(&options, scorer->design);
    return parallel_for(task_part(task, 0, 0.1), scorer->tile_count, textbook_tile,
                        &(Textbook){scorer, columns}, error) &&
           (options.permutations == 0 ||
            check_by_shuffles(scorer, &options, task_part(task, 0.1, 1), columns.checked_q, error));
}

/* Fills all columns but `q`; only `statistic` where `p` is nullptr. */
static bool test_genes(const Matrix *matrix, const Design *design,
                       const DifferentialOptions *options, Task task, Columns columns, double *s0,
                       GError **error) {
    g_autoptr(Scorer) scorer =
        scorer_new(matrix, design, options->test, task_part(task, 0, 0.1), error);
    if (!scorer)
        return false;
    if (options->test == TEST_SAM) {
        sam_fit_scale(scorer);
        *s0 = scorer->sam.s0;
    }
    Task testing = task_part(task, 0.1, 1);
    if (columns.p && has_textbook_p(options->test, design))
        return test_by_textbook(scorer, *options, testing, columns, error);
    scorer_run(scorer, scorer->unshuffled, 1, columns.statistic);
    return !columns.p ||
           pooled_p(scorer, options, columns.statistic, testing, columns.p, columns.samr_q, error);
}

typedef struct {
    const Matrix *matrix;
    const Design *design;
    DifferentialTest test;
    Columns columns;
    atomic_bool failed;
} Ranking;

static void test_some_rows(void *context, size_t step, [[maybe_unused]] int worker) {
    Ranking *ranking = context;
    size_t first = step * RANKED_ROWS;
    Matrix rows = {MIN(RANKED_ROWS, ranking->matrix->gene_count - first),
                   ranking->matrix->sample_count, .values = matrix_row(ranking->matrix, first)};
    Columns all = ranking->columns;
    double s0;
    /* try_new needs an error to remember a failed allocation by. */
    g_autoptr(GError) error = nullptr;
    if (!test_genes(&rows, ranking->design, &(DifferentialOptions){ranking->test}, (Task){},
                    (Columns){all.statistic + first, all.p ? all.p + first : nullptr}, &s0, &error))
        ranking->failed = true;
}

/* Without shuffles nothing is used twice, so the rows go through the cache a few at a time. Only
 * SAM's s0 depends on all of them. */
bool differential_rank(const Matrix *matrix, const Design *design, DifferentialTest test, Task task,
                       size_t *order, GError **error) {
    size_t genes = matrix->gene_count;
    g_autofree double *statistics = g_new(double, genes), *p = nullptr;
    /* Elsewhere the p-values keep the order of the statistics. */
    if (has_textbook_p(test, design) && (test != TEST_F || matrix_has_missing(matrix)))
        p = g_new(double, genes);
    Ranking ranking = {matrix, design, test, {statistics, p}};
    double s0;
    if (test == TEST_SAM ? !test_genes(matrix, design, &(DifferentialOptions){test}, task,
                                       ranking.columns, &s0, error)
                         : !parallel_for(task, (genes + RANKED_ROWS - 1) / RANKED_ROWS,
                                         test_some_rows, &ranking, error))
        return false;
    if (ranking.failed)
        return fail(error, ERROR_NO_MEMORY, "There is not enough memory to rank the genes again.");
    rank_genes(ranking.columns, genes, order);
    return true;
}

Differential *differential_test(const Matrix *matrix, const Design *design,
                                const DifferentialOptions *options, Task task, Report *report,
                                GError **error) {
    size_t genes = matrix->gene_count;
    g_autofree double *cells = g_new(double, 5 * genes);
    for (size_t i = 0; i < 5 * genes; i++)
        cells[i] = NAN;
    Columns columns = {cells, cells + genes, cells + 2 * genes, cells + 3 * genes,
                       cells + 4 * genes};
    double s0 = NAN;
    if (!test_genes(matrix, design, options, task, columns, &s0, error))
        return nullptr;
    benjamini_hochberg(columns.p, genes, columns.q);
    g_autofree size_t *ranking = g_new(size_t, genes);
    rank_genes(columns, genes, ranking);

    size_t unjudged = 0;
    for (size_t gene = 0; gene < genes; gene++)
        unjudged += isnan(columns.statistic[gene]) != 0;
    note_unjudged(report, options->test, unjudged);
    if (design->blocks && options->test <= TEST_SAM)
        report_note(report, "Each gene was centred within each block, and the p-values come from "
                            "shuffles within the blocks.");
    if (has_textbook_p(options->test, design))
        report_note(report,
                    "p is the textbook p-value. q is its Benjamini-Hochberg adjustment, "
                    "raised wherever shuffled labels give more false genes than that allows.");
    Differential *result = g_new(Differential, 1);
    *result = (Differential){genes, list_genes(matrix, design, columns, ranking), s0};
    return result;
}

void differential_free(Differential *result) {
    if (!result)
        return;
    g_free(result->genes);
    g_free(result);
}
