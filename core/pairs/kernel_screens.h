/* The screens. Written once, and compiled into each kernel.
 *
 * Each returns an excess that is positive wherever some correlations within the margins would
 * pass the cut. It may be positive elsewhere too, which only costs time. */
#pragma once

#include "core/pairs/kernel_sieve.h"

/* One row of a tile, against LANES columns. */
typedef struct {
    const Tile *tile;
    size_t row, column;
    bool lower_cut;
} Spot;

INLINE Floats r_at(Spot at, int stage) {
    typedef int16_t Few __attribute__((vector_size(2 * LANES), may_alias));
    Words wide =
        __builtin_convertvector(*(const Few *)&at.tile->r[stage][at.row][at.column], Words);
    return __builtin_convertvector(wide, Floats) * (1.0F / ONE);
}

INLINE Floats margin_at(Spot at, int stage) {
    const Tile *tile = at.tile;
    return tile->rows->margin[stage][tile->first_row + at.row] +
           floats_at(&tile->columns->margin[stage][at.column]);
}

INLINE Floats cut_at(Spot at, int direction) {
    Floats row = all_floats(at.tile->row_cuts[direction][at.row]);
    Floats column = floats_at(&at.tile->column_cuts[direction][at.column]);
    return at.lower_cut ? lower(row, column) : higher(row, column);
}

/* atanh(r) > w just where r^2 / (1 - r^2) > sinh(w)^2. Here w is the cut times the denominator. At
 * the floor, where most pairs are decided, the tile's cut is that r; above it, sinh(w)^2 grows at
 * least as the denominator's square. And no r exceeds its own z. */
INLINE Floats ratio_excess(Spot at) {
    Floats most[STAGES], least[STAGES], excess[STAGES];
    UNROLLED for (int stage = 0; stage < STAGES; stage++) {
        Floats size = magnitude(r_at(at, stage)), margin = margin_at(at, stage);
        most[stage] = size + margin;
        least[stage] = higher(size - margin, all_floats(at.tile->constants[stage]));
    }
    /* Direction 0 has the early stage below the line. */
    UNROLLED for (int below = 0; below < STAGES; below++) {
        float floor = at.tile->constants[below];
        Floats cut = cut_at(at, below), needed = cut * least[below] * (cut * least[below]);
        Floats whole =
            multiply_add(multiply_add(-cut, cut, all_floats(1)), all_floats(floor * floor), needed);
        excess[below] = multiply_add(most[!below] * most[!below], whole, -needed);
    }
    return higher(excess[0], excess[1]);
}

/* tanh(z_late - z_early) = (r_late - r_early) / (1 - r_late r_early). */
INLINE Floats difference_excess(Spot at) {
    Floats early = r_at(at, EARLY);
    Floats late = r_at(at, LATE);
    Floats margin = margin_at(at, EARLY) + margin_at(at, LATE);
    /* The product is off by at most margin * (the larger |r| + margin / 4). */
    Floats size = higher(magnitude(early), magnitude(late)) + margin;
    Floats least = multiply_add(-margin, size, multiply_add(-early, late, all_floats(1)));
    return multiply_add(-cut_at(at, 0), least, magnitude(late - early) + margin);
}

typedef struct {
    Floats spread[STAGES], shift;
} Variable;

/* For the lines of y on x, with both sides multiplied by x's two variances. */
INLINE Floats line_excess(Spot at, Variable x, Variable y) {
    const float *share = at.tile->constants;
    Floats both = x.spread[EARLY] * x.spread[LATE];
    Floats slope[STAGES], doubt[STAGES], apart = {}, variance = {}, residual = {};
    UNROLLED for (int stage = 0; stage < STAGES; stage++) {
        Floats r = r_at(at, stage), margin = margin_at(at, stage);
        Floats factor = y.spread[stage] * x.spread[!stage], most = magnitude(r) + margin;
        slope[stage] = r * factor;
        doubt[stage] = margin * factor;
        Floats gap =
            magnitude(y.shift * both - slope[stage] * x.shift) + doubt[stage] * magnitude(x.shift);
        apart += share[!stage] * gap * gap;
        variance += share[stage] * x.spread[stage] * x.spread[stage];
        residual += share[stage] * y.spread[stage] * y.spread[stage] * (1 - most * most);
    }
    Floats turn = magnitude(slope[EARLY] - slope[LATE]) + doubt[EARLY] + doubt[LATE];
    /* The small term lets through what underflows, such as a gene that is constant in a stage. */
    return share[EARLY] * share[LATE] * (apart + turn * turn * variance) -
           cut_at(at, 0) * residual * both * both + 1e-20F;
}

INLINE Floats regression_excess(Spot at) {
    const Traits *rows = at.tile->rows, *columns = at.tile->columns;
    size_t own = at.tile->first_row + at.row;
    Variable row = {{all_floats(rows->spread[EARLY][own]), all_floats(rows->spread[LATE][own])},
                    all_floats(rows->shift[own])};
    Variable column = {{floats_at(&columns->spread[EARLY][at.column]),
                        floats_at(&columns->spread[LATE][at.column])},
                       floats_at(&columns->shift[at.column])};
    return lower(line_excess(at, row, column), line_excess(at, column, row));
}

INLINE uint64_t survivors_at(Screen screen, Spot at) {
    Floats excess = screen == SCREEN_RATIO        ? ratio_excess(at)
                    : screen == SCREEN_DIFFERENCE ? difference_excess(at)
                                                  : regression_excess(at);
    return positive_lanes(excess) << at.column;
}

INLINE uint32_t screen_rows(Screen screen, bool lower_cut, Tile *tile, size_t row, size_t end_row) {
    uint32_t rows = 0;
    for (; row < end_row; row++) {
        uint64_t survivors = 0;
        UNROLLED for (size_t column = 0; column < STRIPE; column += LANES) {
            survivors |= survivors_at(screen, (Spot){tile, row, column, lower_cut});
        }
        tile->survivors[row] = survivors;
        rows |= (uint32_t)(survivors != 0) << row;
    }
    return rows;
}

INLINE uint32_t screen_sifted(bool lower_cut, Tile *tile, size_t first_row, size_t end_row) {
    if (!tile->has_levels)
        set_column_levels(tile);
    Mesh mesh;
    set_mesh(&mesh, tile);
    for (size_t row = first_row; row < end_row; row++)
        tile->survivors[row] = 0;
    uint32_t rows = 0;
    for (size_t first = first_row; first < end_row; first += SIFTED_ROWS)
        for (uint64_t runs = sift(&mesh, lower_cut, tile, first, MIN(first + SIFTED_ROWS, end_row));
             runs; runs &= runs - 1) {
            size_t run = (size_t)__builtin_ctzll(runs);
            size_t row = first + run / ROW_SHORTS, column = run % ROW_SHORTS * SHORT_LANES;
            uint64_t survivors =
                survivors_at(SCREEN_RATIO, (Spot){tile, row, column, lower_cut}) |
                survivors_at(SCREEN_RATIO, (Spot){tile, row, column + LANES, lower_cut});
            tile->survivors[row] |= survivors;
            rows |= (uint32_t)(survivors != 0) << row;
        }
    return rows;
}

INLINE uint32_t screen_by(Screen screen, bool lower_cut, Tile *tile, size_t first_row,
                          size_t end_row) {
    if (tile->sifts)
        return screen_sifted(lower_cut, tile, first_row, end_row);
    if (screen == SCREEN_RATIO)
        return screen_rows(SCREEN_RATIO, lower_cut, tile, first_row, end_row);
    if (screen == SCREEN_DIFFERENCE)
        return screen_rows(SCREEN_DIFFERENCE, lower_cut, tile, first_row, end_row);
    return screen_rows(SCREEN_REGRESSION, lower_cut, tile, first_row, end_row);
}

/* Each choice is compiled into a loop of its own. */
TARGET static uint32_t screen(Screen screen, Tile *tile, size_t first_row, size_t end_row) {
    return tile->lower_cut ? screen_by(screen, true, tile, first_row, end_row)
                           : screen_by(screen, false, tile, first_row, end_row);
}
