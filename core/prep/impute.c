/* Nearest-neighbour imputation, exact and without a table of all distances.
 *
 * Only a pair of rows whose lower bound could enter a list of nearest rows is measured, in double
 * precision. So neither BLAS nor threads affect the result. */
#include <float.h>

#include "core/base/memory.h"
#include "core/base/text.h"
#include "core/prep/impute_bounds.h"
#include "core/prep/prepare_steps.h"
#include "core/stats/means.h"

enum { NEIGHBOURS = 10, WORD = 64 };

/* The rows nearest to a gap's row among those that have its sample, nearest first. */
typedef struct {
    double distances[NEIGHBOURS], values[NEIGHBOURS];
} Nearest;

typedef struct {
    const Matrix *matrix;
    Task task;
    Gaps gaps;
    size_t *rows;                  /* all of them, in order */
    size_t target_count, *targets; /* those with gaps */
    size_t words;
    uint64_t *present; /* by row: a bit for each value that it has */
    size_t tile_count, tile_lines;
    Line *tiles; /* of all rows, then one of targets for each worker */
    /* One share of each for each worker. */
    size_t most_gaps;
    Nearest *nearest;
    Line *bounds;
} Imputation;

static void imputation_clear(Imputation *work) {
    g_free(work->rows);
    g_free(work->targets);
    g_free(work->gaps.starts);
    g_free(work->gaps.items);
    g_free(work->present);
    g_free(work->tiles);
    g_free(work->nearest);
    g_free(work->bounds);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Imputation, imputation_clear)

static bool count_gaps(Imputation *work, GError **error) {
    const Matrix *matrix = work->matrix;
    work->targets = g_new0(size_t, matrix->gene_count);
    work->gaps.starts = g_new0(size_t, matrix->gene_count + 1);
    g_autofree bool *measured = g_new0(bool, matrix->sample_count);
    double largest = DBL_MIN;
    for (size_t g = 0, count = 0; g < matrix->gene_count; g++) {
        for (size_t s = 0; s < matrix->sample_count; s++) {
            double size = fabs(matrix_row(matrix, g)[s]);
            count += isnan(size) != 0;
            measured[s] |= !isnan(size);
            largest = size > largest ? size : largest;
        }
        work->gaps.starts[g + 1] = count;
        if (gap_count(&work->gaps, g))
            work->targets[work->target_count++] = g;
    }
    /* Dividing by a power of two rounds nothing. */
    work->gaps.unit = ldexp(1, ilogb(largest));
    for (size_t s = 0; s < matrix->sample_count; s++)
        if (!measured[s])
            return fail_field(error, "exclude_samples",
                              "Sample \"%s\" has no value for any usable gene. Leave it out with "
                              "`exclude_samples`.",
                              matrix->samples[s]);
    return true;
}

static bool allocate(Imputation *work, GError **error) {
    size_t rows = work->matrix->gene_count, width = work->matrix->sample_count;
    size_t workers = (size_t)task_threads(work->task);
    for (size_t t = 0; t < work->target_count; t += TILE) {
        size_t last = work->targets[MIN(t + TILE, work->target_count) - 1];
        size_t gaps = work->gaps.starts[last + 1] - work->gaps.starts[work->targets[t]];
        work->most_gaps = MAX(work->most_gaps, gaps);
    }
    work->words = (width + WORD - 1) / WORD;
    work->tile_count = (rows + TILE - 1) / TILE;
    work->tile_lines = 2 * width + 1;
    work->rows = g_new0(size_t, rows);
    work->gaps.items = try_new(Gap, work->gaps.starts[rows], error);
    work->present = try_new(uint64_t, rows * work->words, error);
    work->tiles = try_new(Line, (work->tile_count + workers) * work->tile_lines, error);
    work->nearest = try_new(Nearest, workers * work->most_gaps, error);
    work->bounds = try_new(Line, workers * 2 * TILE, error);
    return work->bounds != nullptr;
}

/* The tile in storage place `place`, for the first of the `left` rows at `rows`. */
static Tile tile_at(const Imputation *work, size_t place, const size_t *rows, size_t left) {
    Line *lines = work->tiles + place * work->tile_lines;
    return (Tile){MIN(TILE, left), rows, lines, lines + work->matrix->sample_count};
}

static Tile candidate_tile(const Imputation *work, size_t index) {
    return tile_at(work, index, work->rows + index * TILE, work->matrix->gene_count - index * TILE);
}

static void index_tile(void *context, size_t index, [[maybe_unused]] int worker) {
    const Imputation *work = context;
    Tile tile = candidate_tile(work, index);
    for (size_t g = index * TILE; g < index * TILE + tile.count; g++) {
        Gap *gap = work->gaps.items + work->gaps.starts[g];
        work->rows[g] = g;
        for (size_t s = 0; s < work->matrix->sample_count; s++)
            if (isnan(matrix_row(work->matrix, g)[s]))
                *gap++ = (Gap){g, s};
            else
                work->present[g * work->words + s / WORD] |= UINT64_C(1) << s % WORD;
    }
    fill_tile(&work->gaps, tile);
}

static size_t count_shared(const Imputation *work, size_t a, size_t b) {
    size_t count = 0;
    for (size_t w = 0; w < work->words; w++)
        count += (size_t)__builtin_popcountll(work->present[a * work->words + w] &
                                              work->present[b * work->words + w]);
    return count;
}

/* A gap makes the square NAN, which is not above 0. */
static double square_or_zero(double difference) {
    double square = difference * difference;
    return square > 0 ? square : 0;
}

/* Several sums, so that each addition need not wait for the last. */
static double sum_squared_differences(const Imputation *work, size_t a, size_t b) {
    enum { SUMS = 4 };
    const double *x = matrix_row(work->matrix, a), *y = matrix_row(work->matrix, b);
    double sums[SUMS] = {}, rest = 0, per_unit = 1 / work->gaps.unit;
    size_t s = 0, width = work->matrix->sample_count;
    for (; s + SUMS <= width; s += SUMS)
#pragma GCC unroll 2
        for (size_t i = 0; i < SUMS; i++)
            sums[i] += square_or_zero((x[s + i] - y[s + i]) * per_unit);
    for (; s < width; s++)
        rest += square_or_zero((x[s] - y[s]) * per_unit);
    return (sums[0] + sums[1]) + (sums[2] + sums[3]) + rest;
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

/* How near a row must be to enter any list. The addend covers what underflows in a bound. */
static double reach_of(const Nearest *nearest, size_t count) {
    double reach = 0;
    for (size_t i = 0; i < count; i++)
        reach = MAX(reach, nearest[i].distances[NEIGHBOURS - 1]);
    return reach + 1e-30;
}

static bool all_above(const float *bounds, float limit) {
    int below = 0;
    for (size_t lane = 0; lane < LANES; lane++)
        below += bounds[lane] <= limit;
    return below == 0;
}

/* `bounds` has one for each candidate, and `nearest` one for each of the row's gaps. */
static void scan_candidates(const Imputation *work, size_t row, Tile candidates,
                            const float *bounds, Nearest *nearest) {
    const Gap *gaps = work->gaps.items + work->gaps.starts[row];
    size_t count = gap_count(&work->gaps, row);
    double most_shared = (double)(work->matrix->sample_count - count);
    double reach = reach_of(nearest, count);
    for (size_t i = 0; i < candidates.count; i++) {
        if (i % LANES == 0 && all_above(bounds + i, (float)(reach * most_shared))) {
            i += LANES - 1;
            continue;
        }
        if (bounds[i] > reach * most_shared)
            continue;
        size_t other = candidates.rows[i];
        double shared = (double)count_shared(work, row, other);
        if (shared == 0 || bounds[i] > reach * shared)
            continue;
        double distance = sum_squared_differences(work, row, other) / shared;
        if (distance > reach)
            continue;
        for (size_t gap = 0; gap < count; gap++)
            offer(&nearest[gap], distance, matrix_row(work->matrix, other)[gaps[gap].sample]);
        reach = reach_of(nearest, count);
    }
}

static void compare_tiles(const Imputation *work, Tile targets, Tile candidates, Line *bounds,
                          Nearest *nearest) {
    bound_distances(&work->gaps, targets, candidates, bounds);
    for (size_t t = 0; t < targets.count; t++) {
        scan_candidates(work, targets.rows[t], candidates, bounds[t], nearest);
        nearest += gap_count(&work->gaps, targets.rows[t]);
    }
}

static void impute_tile(void *context, size_t index, int worker) {
    const Imputation *work = context;
    const Matrix *matrix = work->matrix;
    Tile targets = tile_at(work, work->tile_count + (size_t)worker, work->targets + index * TILE,
                           work->target_count - index * TILE);
    fill_tile(&work->gaps, targets);
    size_t first_gap = work->gaps.starts[targets.rows[0]];
    size_t count = work->gaps.starts[targets.rows[targets.count - 1] + 1] - first_gap;
    Nearest *nearest = work->nearest + (size_t)worker * work->most_gaps;
    for (size_t i = 0; i < count; i++)
        for (size_t n = 0; n < NEIGHBOURS; n++) {
            nearest[i].distances[n] = INFINITY;
            nearest[i].values[n] = NAN;
        }
    for (size_t c = 0; c < work->tile_count && task_continues(work->task, nullptr); c++)
        compare_tiles(work, targets, candidate_tile(work, c),
                      work->bounds + (size_t)worker * 2 * TILE, nearest);
    for (size_t i = 0; i < count; i++) {
        Gap *gap = &work->gaps.items[first_gap + i];
        gap->value = mean_of_present(nearest[i].values, NEIGHBOURS);
        /* No row that has this sample shares another with the gap's row. */
        if (isnan(gap->value))
            gap->value = mean_of_present(matrix_row(matrix, gap->row), matrix->sample_count);
    }
}

bool impute_nearest(Matrix *matrix, Task task, Report *report, GError **error) {
    g_auto(Imputation) work = {.matrix = matrix, .task = task, .gaps = {matrix}};
    if (!count_gaps(&work, error))
        return false;
    if (work.target_count == 0)
        return true;
    if (!allocate(&work, error) ||
        !parallel_for(task_part(task, 0, 0), work.tile_count, index_tile, &work, error) ||
        !parallel_for(task, (work.target_count + TILE - 1) / TILE, impute_tile, &work, error))
        return false;
    size_t count = work.gaps.starts[matrix->gene_count];
    for (size_t i = 0; i < count; i++)
        matrix_row(matrix, work.gaps.items[i].row)[work.gaps.items[i].sample] =
            work.gaps.items[i].value;
    report_note(report, "Filled %zu missing value%s in %zu gene%s from the %d nearest genes.",
                count, plural(count), work.target_count, plural(work.target_count), NEIGHBOURS);
    return true;
}
