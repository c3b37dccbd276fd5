/* Nearest-neighbour imputation, exact and without a table of all distances.
 *
 * A product of single-precision matrices gives, for a tile of row pairs, a lower bound on each sum
 * of squared differences. Only a pair whose bound could enter a list of nearest rows is measured,
 * in double precision. So the result depends neither on BLAS nor on the threads. */
#include <cblas.h>
#include <float.h>

#include "core/base/memory.h"
#include "core/base/text.h"
#include "core/prep/prepare_steps.h"

enum { NEIGHBOURS = 10, TARGETS = 256, CANDIDATES = 512, WORD = 64 };

typedef struct {
    size_t row, sample;
    double value;
} Gap;

/* The rows nearest to a gap's row among those that have its sample, nearest first. */
typedef struct {
    double distances[NEIGHBOURS], values[NEIGHBOURS];
} Nearest;

typedef struct {
    const Matrix *matrix;
    Task task;
    size_t target_count, *targets; /* the rows with gaps */
    size_t *gap_starts;            /* by target, and one more */
    Gap *gaps;
    double unit;       /* screening is in this unit, so that no square overflows */
    float *candidates; /* by row: its values, their squares, and 1 where it has one */
    size_t words;
    uint64_t *present; /* by row: a bit for each value that it has */
    /* One share of each for each worker. */
    size_t most_gaps;
    Nearest *nearest;
    float *queries, *bounds;
} Imputation;

static void imputation_clear(Imputation *work) {
    g_free(work->targets);
    g_free(work->gap_starts);
    g_free(work->gaps);
    g_free(work->candidates);
    g_free(work->present);
    g_free(work->nearest);
    g_free(work->queries);
    g_free(work->bounds);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Imputation, imputation_clear)

static bool find_gaps(Imputation *work, GError **error) {
    const Matrix *matrix = work->matrix;
    work->targets = g_new0(size_t, matrix->gene_count);
    work->gap_starts = g_new0(size_t, matrix->gene_count + 1);
    g_autofree bool *measured = g_new0(bool, matrix->sample_count);
    size_t count = 0;
    for (size_t g = 0; g < matrix->gene_count; g++) {
        for (size_t s = 0; s < matrix->sample_count; s++) {
            double size = fabs(matrix_row(matrix, g)[s]);
            count += isnan(size) != 0;
            measured[s] |= !isnan(size);
            work->unit = size > work->unit ? size : work->unit;
        }
        if (count > work->gap_starts[work->target_count]) {
            work->targets[work->target_count++] = g;
            work->gap_starts[work->target_count] = count;
        }
    }
    for (size_t s = 0; s < matrix->sample_count; s++)
        if (!measured[s])
            return fail_field(error, "exclude_samples",
                              "Sample \"%s\" has no value for any usable gene. Leave it out with "
                              "`exclude_samples`.",
                              matrix->samples[s]);
    Gap *gap = work->gaps = try_new(Gap, count, error);
    for (size_t t = 0; gap && t < work->target_count; t++)
        for (size_t s = 0; s < matrix->sample_count; s++)
            if (isnan(matrix_row(matrix, work->targets[t])[s]))
                *gap++ = (Gap){work->targets[t], s};
    return gap != NULL;
}

static bool allocate_screen(Imputation *work, GError **error) {
    size_t rows = work->matrix->gene_count, width = work->matrix->sample_count;
    size_t workers = (size_t)task_threads(work->task);
    for (size_t t = 0; t < work->target_count; t += TARGETS) {
        size_t end = MIN(t + TARGETS, work->target_count);
        work->most_gaps = MAX(work->most_gaps, work->gap_starts[end] - work->gap_starts[t]);
    }
    work->words = (width + WORD - 1) / WORD;
    work->candidates = try_new(float, rows * 3 * width, error);
    work->present = try_new(uint64_t, rows * work->words, error);
    work->nearest = try_new(Nearest, workers * work->most_gaps, error);
    work->queries = try_new(float, workers *TARGETS * 3 * width, error);
    work->bounds = try_new(float, workers *TARGETS *CANDIDATES, error);
    return work->bounds != NULL;
}

/* Shrinking the squares by more than all rounding can add makes the product a lower bound. */
static void fill_candidates(Imputation *work) {
    size_t width = work->matrix->sample_count;
    double shrink = 1 - (double)(6 * width + 16) * FLT_EPSILON;
    for (size_t g = 0; g < work->matrix->gene_count; g++) {
        float *candidate = work->candidates + g * 3 * width;
        for (size_t s = 0; s < width; s++) {
            double value = matrix_row(work->matrix, g)[s] / work->unit;
            if (isnan(value))
                continue;
            candidate[s] = (float)value;
            candidate[width + s] = (float)(shrink * value * value);
            candidate[2 * width + s] = 1;
            work->present[g * work->words + s / WORD] |= UINT64_C(1) << s % WORD;
        }
    }
}

/* Its product with a candidate sums x² - 2xy + y² over the samples that both have. */
static void fill_query(const Imputation *work, size_t row, float *query) {
    size_t width = work->matrix->sample_count;
    const float *candidate = work->candidates + row * 3 * width;
    for (size_t s = 0; s < width; s++) {
        query[s] = -2 * candidate[s];
        query[width + s] = candidate[2 * width + s];
        query[2 * width + s] = candidate[width + s];
    }
}

static size_t count_shared(const Imputation *work, size_t a, size_t b) {
    size_t count = 0;
    for (size_t w = 0; w < work->words; w++)
        count += (size_t)__builtin_popcountll(work->present[a * work->words + w] &
                                              work->present[b * work->words + w]);
    return count;
}

/* In the screen's unit. Four sums, so that each addition need not wait for the last. */
static double sum_squared_differences(const Imputation *work, size_t a, size_t b) {
    const double *x = matrix_row(work->matrix, a), *y = matrix_row(work->matrix, b);
    double sums[4] = {0}, per_unit = 1 / work->unit;
    for (size_t s = 0; s < work->matrix->sample_count; s++) {
        double difference = (x[s] - y[s]) * per_unit, square = difference * difference;
        sums[s % 4] += square > 0 ? square : 0;
    }
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

/* Among equally near rows the earlier stays. */
static void offer(Nearest *nearest, double distance, double value) {
    if (isnan(value) || distance >= nearest->distances[NEIGHBOURS - 1])
        return;
    size_t place = NEIGHBOURS - 1;
    for (; place > 0 && nearest->distances[place - 1] > distance; place--) {
        nearest->distances[place] = nearest->distances[place - 1];
        nearest->values[place] = nearest->values[place - 1];
    }
    nearest->distances[place] = distance;
    nearest->values[place] = value;
}

/* How near a row must be to enter any list. The addend covers what underflows in the screen. */
static double reach_of(const Nearest *nearest, size_t count) {
    double reach = 0;
    for (size_t i = 0; i < count; i++)
        reach = MAX(reach, nearest[i].distances[NEIGHBOURS - 1]);
    return reach + 1e-30;
}

static void scan_candidates(const Imputation *work, size_t target, size_t first, size_t count,
                            const float *bounds, Nearest *nearest) {
    const Gap *gaps = work->gaps + work->gap_starts[target];
    size_t gap_count = work->gap_starts[target + 1] - work->gap_starts[target];
    size_t row = work->targets[target];
    double most_shared = (double)(work->matrix->sample_count - gap_count);
    double reach = reach_of(nearest, gap_count);
    for (size_t i = 0; i < count; i++) {
        if (bounds[i] > reach * most_shared)
            continue;
        double shared = (double)count_shared(work, row, first + i);
        if (shared == 0 || bounds[i] > reach * shared)
            continue;
        double distance = sum_squared_differences(work, row, first + i) / shared;
        for (size_t gap = 0; gap < gap_count; gap++)
            offer(&nearest[gap], distance, matrix_row(work->matrix, first + i)[gaps[gap].sample]);
        reach = reach_of(nearest, gap_count);
    }
}

static double mean_of_present(const double *values, size_t count) {
    double sum = 0, present = 0;
    for (size_t i = 0; i < count; i++) {
        sum += isnan(values[i]) ? 0 : values[i];
        present += !isnan(values[i]);
    }
    return present > 0 ? sum / present : NAN;
}

static void impute_block(void *context, size_t block, int worker) {
    const Imputation *work = context;
    const Matrix *matrix = work->matrix;
    size_t first = block * TARGETS, count = MIN(TARGETS, work->target_count - first);
    size_t depth = 3 * matrix->sample_count, *starts = work->gap_starts + first;
    size_t gap_count = starts[count] - starts[0];
    float *queries = work->queries + (size_t)worker * TARGETS * depth;
    float *bounds = work->bounds + (size_t)worker * TARGETS * CANDIDATES;
    Nearest *nearest = work->nearest + (size_t)worker * work->most_gaps;
    for (size_t i = 0; i < gap_count; i++)
        for (size_t n = 0; n < NEIGHBOURS; n++) {
            nearest[i].distances[n] = INFINITY;
            nearest[i].values[n] = NAN;
        }
    for (size_t t = 0; t < count; t++)
        fill_query(work, work->targets[first + t], queries + t * depth);

    for (size_t row = 0; row < matrix->gene_count && task_continues(work->task, NULL);
         row += CANDIDATES) {
        size_t rows = MIN(CANDIDATES, matrix->gene_count - row);
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, (int)count, (int)rows, (int)depth, 1,
                    queries, (int)depth, work->candidates + row * depth, (int)depth, 0, bounds,
                    CANDIDATES);
        for (size_t t = 0; t < count; t++)
            scan_candidates(work, first + t, row, rows, bounds + t * CANDIDATES,
                            nearest + starts[t] - starts[0]);
    }
    for (size_t i = 0; i < gap_count; i++) {
        Gap *gap = &work->gaps[starts[0] + i];
        gap->value = mean_of_present(nearest[i].values, NEIGHBOURS);
        if (isnan(gap->value))
            gap->value = mean_of_present(matrix_row(matrix, gap->row), matrix->sample_count);
    }
}

bool impute_nearest(Matrix *matrix, Task task, Report *report, GError **error) {
    g_auto(Imputation) work = {.matrix = matrix, .task = task, .unit = DBL_MIN};
    if (!find_gaps(&work, error))
        return false;
    if (work.target_count == 0)
        return true;
    /* Dividing by a power of two rounds nothing. */
    work.unit = ldexp(1, ilogb(work.unit));
    if (!allocate_screen(&work, error))
        return false;
    fill_candidates(&work);
    if (!parallel_for(task, (work.target_count + TARGETS - 1) / TARGETS, impute_block, &work,
                      error))
        return false;
    size_t count = work.gap_starts[work.target_count];
    for (size_t i = 0; i < count; i++)
        matrix_row(matrix, work.gaps[i].row)[work.gaps[i].sample] = work.gaps[i].value;
    report_note(report, "Filled %zu missing value%s in %zu gene%s from the %d nearest genes.",
                count, plural(count), work.target_count, plural(work.target_count), NEIGHBOURS);
    return true;
}
