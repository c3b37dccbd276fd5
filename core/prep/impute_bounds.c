#include "core/prep/impute_bounds.h"

#include <cblas.h>
#include <float.h>
#include <math.h>
#include <string.h>

/* Shrinking the totals by more than all rounding can add makes each sum a lower bound. */
void fill_tile(const Gaps *gaps, Tile tile) {
    size_t width = gaps->matrix->sample_count;
    double shrink = 1 - (double)(2 * width + 16) * FLT_EPSILON;
    for (size_t i = 0; i < tile.count; i++) {
        const double *row = matrix_row(gaps->matrix, tile.rows[i]);
        double total = 0;
        for (size_t s = 0; s < width; s++) {
            double value = isnan(row[s]) ? 0 : row[s] / gaps->unit;
            tile.values[s][i] = (float)value;
            tile.squares[s][i] = (float)(value * value);
            total += value * value;
        }
        tile.squares[width][i] = (float)(shrink * total);
    }
}

/* For each row of the tile, adds its sum of squares over the samples that `row` has. */
static void add_shared_squares(const Gaps *gaps, Tile tile, size_t row, float *restrict sums) {
    const Gap *first = gaps->items + gaps->starts[row], *end = first + gap_count(gaps, row);
    for (size_t i = 0; i < TILE; i += LANES) {
        float lanes[LANES];
        memcpy(lanes, tile.squares[gaps->matrix->sample_count] + i, sizeof lanes);
        for (const Gap *gap = first; gap < end; gap++) {
#pragma GCC unroll 4
            for (size_t lane = 0; lane < LANES; lane++)
                lanes[lane] -= tile.squares[gap->sample][i + lane];
        }
#pragma GCC unroll 4
        for (size_t lane = 0; lane < LANES; lane++)
            sums[i + lane] += lanes[lane];
    }
}

void bound_distances(const Gaps *gaps, Tile targets, Tile candidates, Line *bounds) {
    Line *by_candidate = bounds + TILE;
    memset(by_candidate, 0, TILE * sizeof(Line));
    for (size_t c = 0; c < candidates.count; c++)
        add_shared_squares(gaps, targets, candidates.rows[c], by_candidate[c]);
    cblas_somatcopy(CblasRowMajor, CblasTrans, TILE, TILE, 1, *by_candidate, TILE, *bounds, TILE);
    for (size_t t = 0; t < targets.count; t++)
        add_shared_squares(gaps, candidates, targets.rows[t], bounds[t]);
    cblas_sgemm(CblasRowMajor, CblasTrans, CblasNoTrans, (int)targets.count, (int)candidates.count,
                (int)gaps->matrix->sample_count, -2, *targets.values, TILE, *candidates.values,
                TILE, 1, *bounds, TILE);
}
