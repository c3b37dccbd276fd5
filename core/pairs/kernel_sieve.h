/* Applies the sieve of sieve.h to a tile. Written once, and compiled into each kernel. */
#pragma once

enum { SIFTED_ROWS = 64 / ROW_SHORTS };

/* The sieve's terms for each gene, which allow for its own margin and for the widest on the other
 * side of the tile. A row's are twice in a word, ready to be copied to all lanes. */
typedef struct {
    Shorts column_levels[MAX_DIRECTIONS][ROW_SHORTS];
    int32_t floors[MAX_DIRECTIONS][PANEL], row_levels[MAX_DIRECTIONS][PANEL];
} Mesh;

/* What the genes ask of the left side, rounded well down. */
INLINE Words levels_of(const Sieve *sieve, const float *cuts, const float *margins, float widest) {
    Words too_low = floats_at(cuts) < sieve->lowest;
    Floats level = (Floats)((Words)lower(floats_at(cuts), all_floats(sieve->highest)) & ~too_low);
    Floats scaled_level =
        multiply_add(level - floats_at(margins), all_floats(ONE), all_floats(-widest * ONE - 3));
    return __builtin_convertvector(scaled_level, Words) - (too_low & ONE);
}

/* Direction 0 has the early stage below the line. */
INLINE void set_column_levels(Tile *tile) {
    for (int d = 0; d < MAX_DIRECTIONS; d++)
        for (size_t column = 0; column < STRIPE; column += SHORT_LANES) {
            const float *cuts = tile->column_cuts[d] + column,
                        *margins = tile->columns->margin[!d] + column;
            *(Shorts *)&tile->column_levels[d][column] =
                narrow(levels_of(&tile->sieves[d], cuts, margins, 0),
                       levels_of(&tile->sieves[d], cuts + LANES, margins + LANES, 0));
        }
    tile->has_levels = true;
}

INLINE void set_mesh(Mesh *restrict mesh, const Tile *tile) {
    UNROLLED for (int d = 0; d < MAX_DIRECTIONS; d++) {
        const Sieve *sieve = &tile->sieves[d];
        UNROLLED for (size_t row = 0; row < PANEL; row += LANES) {
            size_t own = tile->first_row + row;
            Floats floor = floats_at(&tile->rows->margin[d][own]) +
                           (tile->constants[d] + tile->widest_margin[d]);
            *(Bits *)&mesh->floors[d][row] = twice(
                (Bits) __builtin_convertvector(lower(floor, all_floats(2)) * (float)ONE, Words) +
                2);
            *(Bits *)&mesh->row_levels[d][row] =
                twice((Bits)levels_of(sieve, &tile->row_cuts[d][row], &tile->rows->margin[!d][own],
                                      tile->widest_margin[!d]));
        }
        int16_t widest =
            (int16_t)(tile->rows->widest_margin[!d][tile->first_row / PANEL] * ONE + 1);
        UNROLLED for (size_t v = 0; v < ROW_SHORTS; v++) {
            mesh->column_levels[d][v] = ((const Shorts *)tile->column_levels[d])[v] - widest;
        }
    }
}

/* For at most SIFTED_ROWS rows: a bit for each run of SHORT_LANES pairs of which some may pass.
 * There is no branch for the processor to guess. */
INLINE uint64_t sift(const Mesh *mesh, bool lower_cut, const Tile *tile, size_t first_row,
                     size_t end_row) {
    uint64_t runs = 0;
    for (size_t row = end_row; row-- > first_row;) {
        UNROLLED for (size_t v = ROW_SHORTS; v-- > 0;) {
            Shorts sizes[STAGES], passes = {};
            UNROLLED for (int stage = 0; stage < STAGES; stage++) {
                sizes[stage] = short_magnitude(((const Shorts *)tile->r[stage][row])[v]);
            }
            UNROLLED for (int d = 0; d < MAX_DIRECTIONS; d++) {
                const Sieve *sieve = &tile->sieves[d];
                Shorts above = excess_over(sizes[d], (Shorts)all_words(mesh->floors[d][row]));
                Shorts rise =
                    lower_shorts(scaled(above, all_shorts(sieve->slope)), all_shorts(sieve->rise));
                Shorts own = (Shorts)all_words(mesh->row_levels[d][row]),
                       other = mesh->column_levels[d][v];
                passes |= sizes[!d] - rise >
                          (lower_cut ? lower_shorts(own, other) : higher_shorts(own, other));
            }
            runs = 2 * runs + any_lane(passes);
        }
    }
    return runs;
}
