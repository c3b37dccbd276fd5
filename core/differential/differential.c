#include "core/differential/differential.h"

#include <math.h>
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

static int compare_genes(const void *left, const void *right) {
    const TestedGene *a = left, *b = right;
    if (a->p != b->p)
        return a->p < b->p ? -1 : 1;
    double size_a = isnan(a->statistic) ? -1 : fabs(a->statistic);
    double size_b = isnan(b->statistic) ? -1 : fabs(b->statistic);
    if (size_a != size_b)
        return size_a > size_b ? -1 : 1;
    return a->row < b->row ? -1 : 1;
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

static TestedGene *rank_genes(const Matrix *matrix, const Design *design, Columns columns) {
    TestedGene *genes = g_new(TestedGene, matrix->gene_count);
    for (size_t row = 0; row < matrix->gene_count; row++) {
        const double *values = matrix_row(matrix, row);
        genes[row] = (TestedGene){
            .row = row,
            .statistic = columns.statistic[row],
            .change =
                stage_mean(values, design, design->stage_count - 1) - stage_mean(values, design, 0),
            .p = fmin(1, columns.p[row]), /* fmin turns NAN into 1 */
            .q = fmin(1, fmax(columns.q[row], columns.checked_q[row])),
            .samr_q = columns.samr_q[row],
        };
    }
    qsort(genes, matrix->gene_count, sizeof *genes, compare_genes);
    for (size_t rank = 1; rank < matrix->gene_count; rank++)
        genes[rank].q = MAX(genes[rank].q, genes[rank - 1].q);
    return genes;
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

Differential *differential_test(const Matrix *matrix, const Design *design,
                                const DifferentialOptions *options, Task task, Report *report,
                                GError **error) {
    g_autoptr(Scorer) scorer =
        scorer_new(matrix, design, options->test, task_part(task, 0, 0.1), error);
    if (!scorer)
        return nullptr;
    size_t genes = matrix->gene_count;
    g_autofree double *cells = g_new(double, 5 * genes);
    for (size_t i = 0; i < 5 * genes; i++)
        cells[i] = NAN;
    Columns columns = {cells, cells + genes, cells + 2 * genes, cells + 3 * genes,
                       cells + 4 * genes};
    g_autofree size_t *order = g_new(size_t, design->sample_count);
    for (size_t p = 0; p < design->sample_count; p++)
        order[p] = p;

    Task testing = task_part(task, 0.1, 1);
    if (!has_textbook_p(options->test, design)) {
        if (options->test == TEST_SAM)
            sam_fit_scale(scorer, order);
        scorer_run(scorer, order, 1, columns.statistic);
        if (options->permutations > 0 && !permutation_p(scorer, options, testing, columns, error))
            return nullptr;
    } else if (!test_by_textbook(scorer, *options, order, testing, columns, error)) {
        return nullptr;
    }
    benjamini_hochberg(columns.p, genes, columns.q);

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
    *result = (Differential){genes, rank_genes(matrix, design, columns),
                             options->test == TEST_SAM ? scorer->sam.s0 : NAN};
    return result;
}

void differential_free(Differential *result) {
    if (!result)
        return;
    g_free(result->genes);
    g_free(result);
}
