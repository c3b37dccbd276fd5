/* The screens. Written once, and compiled into each kernel.
 *
 * Each returns an excess that is positive wherever some correlations within the margins would
 * pass the cut. It may be positive elsewhere too, which only costs time. */
#pragma once

/* One row of a tile, against LANES columns. */
typedef struct {
    const Tile *tile;
    size_t row, column;
    const Traits *columns;
    size_t lane; /* the first column's place in `columns` */
    bool lower_cut;
} Spot;

INLINE Floats product_at(Spot at, int stage) {
    return floats_at(&at.tile->products[stage][at.row][at.column]);
}

INLINE Floats unit_at(Spot at, int stage) {
    return at.tile->rows->unit[stage][at.row] * floats_at(&at.columns->unit[stage][at.lane]);
}

INLINE Floats margin_at(Spot at, int stage) {
    return at.tile->rows->margin[stage][at.row] + floats_at(&at.columns->margin[stage][at.lane]);
}

INLINE Floats cut_at(Spot at, int direction) {
    Floats row = all_floats(at.tile->row_cuts[direction][at.row]);
    Floats column = floats_at(&at.tile->column_cuts[direction][at.column]);
    return at.lower_cut ? lower(row, column) : higher(row, column);
}

/* atanh(r) > w just where (1 - r^2)(1 + sinh(w)^2) < 1. `bound` is at most sinh(w). */
INLINE Floats excess_over(Floats r, Floats bound) {
    const Floats one = all_floats(1), one_and_rounding = all_floats(1.000001F);
    return multiply_add(-multiply_add(-r, r, one), multiply_add(bound, bound, one),
                        one_and_rounding);
}

/* Here w is the cut times the denominator. At the floor, where most pairs are decided, its sinh is
 * ratio_slope times the denominator; above the floor it is more. And no r exceeds its own z. */
INLINE Floats ratio_excess(Spot at) {
    Floats most[STAGES], least[STAGES];
    UNROLLED for (int stage = 0; stage < STAGES; stage++) {
        Floats size = magnitude(product_at(at, stage)), unit = unit_at(at, stage);
        Floats margin = margin_at(at, stage);
        most[stage] = multiply_add(size, unit, margin);
        least[stage] =
            higher(multiply_add(size, unit, -margin), all_floats(at.tile->constants[stage]));
    }
    return higher(excess_over(most[LATE], cut_at(at, 0) * least[EARLY]),
                  excess_over(most[EARLY], cut_at(at, 1) * least[LATE]));
}

/* tanh(z_late - z_early) = (r_late - r_early) / (1 - r_late r_early). */
INLINE Floats difference_excess(Spot at) {
    Floats early = product_at(at, EARLY) * unit_at(at, EARLY);
    Floats late = product_at(at, LATE) * unit_at(at, LATE);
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
    Floats slope[STAGES], doubt[STAGES], apart = {0}, variance = {0}, residual = {0};
    UNROLLED for (int stage = 0; stage < STAGES; stage++) {
        Floats r = product_at(at, stage) * unit_at(at, stage), margin = margin_at(at, stage);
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
    const Traits *rows = at.tile->rows;
    Variable row = {
        {all_floats(rows->spread[EARLY][at.row]), all_floats(rows->spread[LATE][at.row])},
        all_floats(rows->shift[at.row])};
    Variable column = {{floats_at(&at.columns->spread[EARLY][at.lane]),
                        floats_at(&at.columns->spread[LATE][at.lane])},
                       floats_at(&at.columns->shift[at.lane])};
    return lower(line_excess(at, row, column), line_excess(at, column, row));
}

INLINE bool screen_rows(Screen screen, bool lower_cut, Tile *tile, size_t row, size_t end_row) {
    bool any = false;
    for (; row < end_row; row++) {
        Floats excess[STRIPE / LANES], highest;
        UNROLLED for (size_t v = 0; v < STRIPE / LANES; v++) {
            size_t column = v * LANES;
            Spot at = {tile,           row,      column, &tile->columns[column / PANEL],
                       column % PANEL, lower_cut};
            excess[v] = screen == SCREEN_RATIO        ? ratio_excess(at)
                        : screen == SCREEN_DIFFERENCE ? difference_excess(at)
                                                      : regression_excess(at);
            highest = v == 0 ? excess[v] : higher(highest, excess[v]);
        }
        uint64_t survivors = 0;
        if (G_UNLIKELY(positive_lanes(highest))) {
            any = true;
            UNROLLED for (size_t v = 0; v < STRIPE / LANES; v++) {
                survivors |= positive_lanes(excess[v]) << (v * LANES);
            }
        }
        tile->survivors[row] = survivors;
    }
    return any;
}

/* Each call below is compiled into a loop without the choices. */
TARGET static bool screen(Screen screen, Tile *tile, size_t first_row, size_t end_row) {
    if (screen == SCREEN_RATIO)
        return tile->lower_cut ? screen_rows(SCREEN_RATIO, true, tile, first_row, end_row)
                               : screen_rows(SCREEN_RATIO, false, tile, first_row, end_row);
    if (screen == SCREEN_DIFFERENCE)
        return tile->lower_cut ? screen_rows(SCREEN_DIFFERENCE, true, tile, first_row, end_row)
                               : screen_rows(SCREEN_DIFFERENCE, false, tile, first_row, end_row);
    return screen_rows(SCREEN_REGRESSION, tile->lower_cut, tile, first_row, end_row);
}
