/* Lower bounds on the distances between rows with gaps, in single precision.
 *
 * Over the samples that two rows share, the squared differences sum to x² - 2xy + y². With gaps as
 * zeros xy is a matrix product, and x² is the row's total less its squares at the other's gaps. */
#pragma once

#include "core/data/matrix.h"

/* Rows are compared a tile with a tile. A power of two between lines would crowd the cache. */
enum { TILE = 240, LANES = 16 };
typedef float Line[TILE];

typedef struct {
    size_t row, sample;
    double value;
} Gap;

/* A matrix's missing values, row after row. */
typedef struct {
    const Matrix *matrix;
    size_t *starts; /* by row, and one more */
    Gap *items;
    double unit; /* distances are in this unit, so that no square overflows */
} Gaps;

static inline size_t gap_count(const Gaps *gaps, size_t row) {
    return gaps->starts[row + 1] - gaps->starts[row];
}

/* Up to TILE rows in single precision. */
typedef struct {
    size_t count;
    const size_t *rows;
    Line *values;  /* by sample */
    Line *squares; /* by sample, and then their totals */
} Tile;

void fill_tile(const Gaps *gaps, Tile tile);

/* Sets bounds[target][candidate] to at most the sum of their squared differences. `bounds` has room
 * for 2 * TILE lines: half is scratch. */
void bound_distances(const Gaps *gaps, Tile targets, Tile candidates, Line *bounds);
