#include "core/differential/pooled.h"

#include <math.h>
#include <string.h>

#include "core/base/memory.h"
#include "core/differential/sam.h"

enum {
    BATCH = 8,            /* shuffles that share one pass over the matrix */
    SAMR_SHUFFLES = 1000, /* the most that are kept for samr's q-values */
};

/* The statistics of all shuffles and genes, counted against the observed ones. */
typedef struct {
    const Scorer *scorer;
    const DifferentialOptions *options;
    const Ranked *observed; /* the sizes of the genes that have a statistic, rising */
    size_t count;
    uint64_t *exceeding; /* by worker and place in `observed` */
    double *shuffled;    /* by worker, shuffle of its batch, and gene */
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
    double *statistics = pool->shuffled + (size_t)worker * BATCH * genes;
    for (size_t i = 0; i < shuffles; i++)
        design_shuffle(design, pool->options->seed, first + i, orders + i * design->sample_count);
    scorer_run(pool->scorer, orders, shuffles, statistics);
    for (size_t i = 0; i < shuffles; i++)
        pool_shuffle(pool, first + i, statistics + i * genes,
                     pool->exceeding + (size_t)worker * pool->count, scratch);
}

bool pooled_p(const Scorer *scorer, const DifferentialOptions *options, const double *statistics,
              Task task, double *p, double *samr_q, GError **error) {
    size_t genes = scorer->gene_count, workers = (size_t)task_threads(task);
    g_autofree double *sizes = g_new(double, genes);
    g_autofree Ranked *observed = g_new(Ranked, 2 * genes);
    for (size_t gene = 0; gene < genes; gene++)
        sizes[gene] = fabs(statistics[gene]);
    size_t count = sort_present(sizes, genes, observed);
    if (count == 0)
        return true;
    size_t kept_count = options->test == TEST_SAM ? MIN(options->permutations, SAMR_SHUFFLES) : 0;
    g_autofree float *kept = try_new(float, kept_count *count, error);
    g_autofree uint64_t *exceeding = try_new(uint64_t, workers *count, error);
    g_autofree double *shuffled = try_new(double, workers * BATCH * genes, error);
    Pool pool = {scorer, options, observed, count, exceeding, shuffled, kept, kept_count};
    if (!shuffled ||
        !parallel_for(task, (options->permutations + BATCH - 1) / BATCH, pool_batch, &pool, error))
        return false;

    double pooled = (double)count * (double)options->permutations, below_median = 0;
    for (size_t i = 0; i < count; i++) {
        for (size_t worker = 1; worker < workers; worker++)
            exceeding[i] += exceeding[worker * count + i];
        double higher = (double)exceeding[i];
        p[observed[i].index] = fmin(1, (1 + higher) / pooled);
        below_median += higher > pooled / 2 && higher < pooled;
    }
    if (kept_count > 0)
        sam_median_q(observed, count, kept, kept_count, 2 * below_median / (double)count, samr_q);
    return true;
}
