#include "core/differential/differential.h"

#include <math.h>
#include <stdatomic.h>
#include <string.h>

#include "core/base/memory.h"
#include "core/base/text.h"
#include "core/differential/sam.h"
#include "core/differential/statistics.h"
#include "core/stats/fdr.h"

enum {
    BATCH = 8,               /* shuffles that share one pass over the matrix */
    SAMR_SHUFFLES = 1000,    /* the most that are kept for samr's q-values */
    CHECKING_SHUFFLES = 200, /* the most that check the q-values of a textbook test */
    RANKED_ROWS = 4 * TILE,
};

/* One value of each kind for each gene, in the matrix's order. */
typedef struct {
    double *statistic, *p, *q, *samr_q, *checked_q;
} Columns;

/* The statistics of all shuffles and genes, counted against the observed ones. */
typedef struct {
    const Scorer *scorer;
    const DifferentialOptions *options;
    const Ranked *observed; /* the sizes of the genes that have a statistic, rising */
    size_t count;
    uint64_t *exceeding; /* by worker and place in `observed` */
    double *statistics;  /* by worker, shuffle of its batch, and gene */
    float *kept;         /* by shuffle, rising */
    size_t kept_count;
} Pool;

/* Floats that are not negative order as their bits do. Sorting is much of a shuffle's cost, and
 * this moves an eighth of the bytes that sort_present would. */
static void sort_sizes(float *sizes, size_t count, float *scratch) {
    uint32_t starts[sizeof(float)][256] = {}, bits;
    for (size_t i = 0; i < count; i++) {
        memcpy(&bits, &sizes[i], sizeof bits);
        for (size_t digit = 0; digit < sizeof bits; digit++)
            starts[digit][(uint8_t)(bits >> 8 * digit)]++;
    }
    for (size_t digit = 0; digit < sizeof bits; digit++) {
        float *from = digit % 2 ? scratch : sizes, *to = digit % 2 ? sizes : scratch;
        uint32_t *start = starts[digit];
        for (uint32_t bucket = 0, total = 0; bucket < 256; bucket++) {
            total += start[bucket];
            start[bucket] = total - start[bucket];
        }
        for (size_t i = 0; i < count; i++) {
            memcpy(&bits, &from[i], sizeof bits);
            to[start[(uint8_t)(bits >> 8 * digit)]++] = from[i];
        }
    }
}

static void pool_shuffle(const Pool *pool, size_t shuffle, const double *statistics,
                         uint64_t *exceeding, float *scratch) {
    size_t count = pool->count;
    float *sorted = shuffle < pool->kept_count ? pool->kept + shuffle * count : scratch + count;
    for (size_t i = 0; i < count; i++) {
        double size = fabs(statistics[pool->observed[i].index]);
        sorted[i] = isnan(size) ? 0 : (float)size;
    }
    sort_sizes(sorted, count, scratch);
    for (size_t i = 0, below = 0; i < count; i++) {
        /* The margin lets a tie count, whatever the order in which its sums were taken. */
        float bar = (float)(pool->observed[i].value * (1 - 1e-6));
        while (below < count && sorted[below] < bar)
            below++;
        exceeding[i] += count - below;
    }
}

static void pool_batch(void *context, size_t batch, int worker) {
    const Pool *pool = context;
    const Design *design = pool->scorer->design;
    size_t genes = pool->scorer->gene_count, first = batch * BATCH;
    size_t shuffles = MIN(BATCH, pool->options->permutations - first);
    g_autofree size_t *orders = g_new(size_t, shuffles * design->sample_count);
    g_autofree float *scratch = g_new(float, 2 * pool->count);
    double *statistics = pool->statistics + (size_t)worker * BATCH * genes;
    for (size_t i = 0; i < shuffles; i++)
        design_shuffle(design, pool->options->seed, first + i, orders + i * design->sample_count);
    scorer_run(pool->scorer, orders, shuffles, statistics);
    for (size_t i = 0; i < shuffles; i++)
        pool_shuffle(pool, first + i, statistics + i * genes,
                     pool->exceeding + (size_t)worker * pool->count, scratch);
}

static bool permutation_p(const Scorer *scorer, const DifferentialOptions *options, Task task,
                          Columns columns, GError **error) {
    size_t genes = scorer->gene_count, workers = (size_t)task_threads(task);
    g_autofree double *sizes = g_new(double, genes);
    g_autofree Ranked *observed = g_new(Ranked, 2 * genes);
    for (size_t gene = 0; gene < genes; gene++)
        sizes[gene] = fabs(columns.statistic[gene]);
    size_t count = sort_present(sizes, genes, 1, observed);
    if (count == 0)
        return true;
    size_t kept_count = options->test == TEST_SAM ? MIN(options->permutations, SAMR_SHUFFLES) : 0;
    g_autofree float *kept = try_new(float, kept_count *count + 1, error);
    g_autofree uint64_t *exceeding = try_new(uint64_t, workers *count, error);
    g_autofree double *statistics = try_new(double, workers * BATCH * genes, error);
    Pool pool = {scorer, options, observed, count, exceeding, statistics, kept, kept_count};
    if (!statistics ||
        !parallel_for(task, (options->permutations + BATCH - 1) / BATCH, pool_batch, &pool, error))
        return false;

    double pooled = (double)count * (double)options->permutations, below_median = 0;
    for (size_t i = 0; i < count; i++) {
        for (size_t worker = 1; worker < workers; worker++)
            exceeding[i] += exceeding[worker * count + i];
        double higher = (double)exceeding[i];
        columns.p[observed[i].index] = fmin(1, (1 + higher) / pooled);
        below_median += higher > pooled / 2 && higher < pooled;
    }
    if (kept_count > 0)
        sam_median_q(observed, count, kept, kept_count, 2 * below_median / (double)count,
                     columns.samr_q);
    return true;
}

typedef struct {
    const Scorer *scorer;
    const size_t *order;
    Columns columns;
} Textbook;

static void textbook_tile(void *context, size_t tile, [[maybe_unused]] int worker) {
    const Textbook *work = context;
    Moments moments[TILE];
    scorer_moments(work->scorer, tile, work->order, moments);
    for (size_t gene = tile * TILE; gene < MIN((tile + 1) * TILE, work->scorer->gene_count); gene++)
        work->columns.p[gene] =
            classical_p(work->scorer->test, &moments[gene % TILE], &work->columns.statistic[gene]);
}

/* Textbook p-values are far too small in the tail where a small stage meets skewed values. This
 * gives the q-values that shuffles support, which are 0 for a gene that no shuffle reaches. */
static bool check_by_shuffles(Scorer *scorer, const DifferentialOptions *options,
                              const size_t *order, Task task, double *q, GError **error) {
    size_t genes = scorer->gene_count, judged = 0;
    g_autofree double *statistics = g_new(double, genes);
    scorer->as_chi_square = true;
    scorer_run(scorer, order, 1, statistics);
    if (!permutation_p(scorer, options, task, (Columns){statistics, q}, error))
        return false;
    for (size_t gene = 0; gene < genes; gene++)
        judged += !isnan(q[gene]);
    for (size_t gene = 0; gene < genes; gene++)
        q[gene] -= 1 / ((double)judged * (double)options->permutations);
    benjamini_hochberg(q, genes, q);
    return true;
}

static double stage_mean(const double *values, const Design *design, size_t stage) {
    double sum = 0, count = 0;
    for (size_t p = design->stage_starts[stage]; p < design->stage_starts[stage + 1]; p++)
        if (!isnan(values[p])) {
            sum += values[p];
            count++;
        }
    return sum / count;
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

/* By rising p, then by falling size of the statistic, then by row: two stable sorts. */
static void rank_genes(Columns columns, size_t count, size_t *order) {
    g_autofree double *keys = g_new(double, count);
    g_autofree Ranked *by_size = g_new(Ranked, 2 * count), *by_p = g_new(Ranked, 2 * count);
    for (size_t row = 0; row < count; row++)
        keys[row] = isnan(columns.statistic[row]) ? 1 : -fabs(columns.statistic[row]);
    sort_present(keys, count, 1, by_size);
    for (size_t i = 0; i < count; i++)
        keys[i] = columns.p ? fmin(1, columns.p[by_size[i].index]) : 1;
    sort_present(keys, count, 1, by_p);
    for (size_t i = 0; i < count; i++)
        order[i] = by_size[by_p[i].index].index;
}

static bool has_textbook_p(DifferentialTest test, const Design *design) {
    return !design->blocks && test < TEST_SAM;
}

size_t differential_shuffles(const DifferentialOptions *options, const Design *design) {
    return has_textbook_p(options->test, design) ? MIN(options->permutations, CHECKING_SHUFFLES)
                                                 : options->permutations;
}

static bool test_by_textbook(Scorer *scorer, DifferentialOptions options, const size_t *order,
                             Task task, Columns columns, GError **error) {
    options.permutations = differential_shuffles(&options, scorer->design);
    return parallel_for(task_part(task, 0, 0.1), scorer->tile_count, textbook_tile,
                        &(Textbook){scorer, order, columns}, error) &&
           (options.permutations == 0 ||
            check_by_shuffles(scorer, &options, order, task_part(task, 0.1, 1), columns.checked_q,
                              error));
}

/* Fills all columns but `q`; only `statistic` where `p` is nullptr. */
static bool test_genes(const Matrix *matrix, const Design *design,
                       const DifferentialOptions *options, Task task, Columns columns, double *s0,
                       GError **error) {
    g_autoptr(Scorer) scorer =
        scorer_new(matrix, design, options->test, task_part(task, 0, 0.1), error);
    if (!scorer)
        return false;
    g_autofree size_t *order = g_new(size_t, design->sample_count);
    for (size_t p = 0; p < design->sample_count; p++)
        order[p] = p;
    if (options->test == TEST_SAM) {
        sam_fit_scale(scorer, order);
        *s0 = scorer->sam.s0;
    }
    Task testing = task_part(task, 0.1, 1);
    if (columns.p && has_textbook_p(options->test, design))
        return test_by_textbook(scorer, *options, order, testing, columns, error);
    scorer_run(scorer, order, 1, columns.statistic);
    return !columns.p || permutation_p(scorer, options, testing, columns, error);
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
    if (!test_genes(&rows, ranking->design, &(DifferentialOptions){ranking->test}, (Task){},
                    (Columns){all.statistic + first, all.p ? all.p + first : nullptr}, &s0,
                    nullptr))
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
