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
    return __builtin_convertvector(*(const Words *)&at.tile->products[stage][at.row][at.column],
                                   Floats);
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

/* What the ratio's screen knows of each row in one stage, so that a pair costs few instructions.
 * The pair's q is its product times its column's unit, and its true r lies within a margin m of q
 * times the row's unit. All of these are in that unit, squared. */
typedef struct {
    float headroom[PANEL]; /* 1 - r^2 >= (headroom - q^2) / one */
    /* max(r^2, floor^2) >= max(q^2 + doubt, floor) / scale */
    float doubt[PANEL], floor[PANEL], scale[PANEL];
    float limit[PANEL]; /* `one` times the other stage's `scale` */
} RatioBounds;

/* For any p > m, (x + m)^2 <= x^2 / (1 - m / p) + m p; for any p, (x - m)^2 >= x^2 / (1 + m / p) -
 * m p. Both are tightest at about x = p, so p is where a numerator or a denominator is decided. */
INLINE void bound_ratios(const Tile *tile, RatioBounds bounds[STAGES]) {
    for (size_t lane = 0; lane < PANEL; lane += LANES) {
        Floats one[STAGES], scale[STAGES];
        UNROLLED for (int stage = 0; stage < STAGES; stage++) {
            float floor = tile->constants[stage], low = MAX(floor, 0.03F);
            float high = CLAMP(5 * tile->constants[!stage], 0.25F, 0.7F);
            Floats unit = floats_at(&tile->rows->unit[stage][lane]), steps = 1 / (unit * unit);
            Floats margin =
                floats_at(&tile->rows->margin[stage][lane]) + tile->widest_margin[stage];
            one[stage] = higher(1 - margin * (1 / high), all_floats(0)) * steps;
            scale[stage] = (1 + margin * (1 / low)) * steps;
            *(Floats *)&bounds[stage].headroom[lane] = (1 - margin * high) * one[stage];
            *(Floats *)&bounds[stage].doubt[lane] = -margin * low * scale[stage];
            *(Floats *)&bounds[stage].floor[lane] = floor * floor * scale[stage];
            *(Floats *)&bounds[stage].scale[lane] = scale[stage];
        }
        /* Raised for rounding, and so that a margin too wide for the bound passes every pair. */
        UNROLLED for (int stage = 0; stage < STAGES; stage++) {
            *(Floats *)&bounds[stage].limit[lane] = one[stage] * scale[!stage] * 1.00001F + 1;
        }
    }
}

/* atanh(r) > w just where (1 - r^2)(1 + sinh(w)^2) < 1. Here w is the cut times the denominator. At
 * the floor, where most pairs are decided, sinh(w)^2 is squared_slope times the denominator
 * squared; above the floor it is more. And no r exceeds its own z. */
INLINE Floats ratio_excess(Spot at, const RatioBounds bounds[STAGES]) {
    Floats q[STAGES], excess[STAGES];
    UNROLLED for (int stage = 0; stage < STAGES; stage++) {
        q[stage] = product_at(at, stage) * floats_at(&at.columns->unit[stage][at.lane]);
    }
    /* Direction 0 has the early stage below the line. */
    UNROLLED for (int below = 0; below < STAGES; below++) {
        const RatioBounds *under = &bounds[below], *over = &bounds[!below];
        Floats least = higher(multiply_add(q[below], q[below], all_floats(under->doubt[at.row])),
                              all_floats(under->floor[at.row]));
        Floats needed = multiply_add(cut_at(at, below), least, all_floats(under->scale[at.row]));
        Floats left = multiply_add(-q[!below], q[!below], all_floats(over->headroom[at.row]));
        excess[below] = multiply_add(-left, needed, all_floats(over->limit[at.row]));
    }
    return higher(excess[0], excess[1]);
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
    Floats slope[STAGES], doubt[STAGES], apart = {}, variance = {}, residual = {};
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
    RatioBounds bounds[STAGES];
    if (screen == SCREEN_RATIO)
        bound_ratios(tile, bounds);
    for (; row < end_row; row++) {
        Floats excess[STRIPE / LANES], highest;
        UNROLLED for (size_t v = 0; v < STRIPE / LANES; v++) {
            size_t column = v * LANES;
            Spot at = {tile,           row,      column, &tile->columns[column / PANEL],
                       column % PANEL, lower_cut};
            excess[v] = screen == SCREEN_RATIO        ? ratio_excess(at, bounds)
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
