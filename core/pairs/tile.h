/* What the engine and its kernels exchange.
 *
 * A gene's values in one stage are centred and scaled to length 1, so that a correlation is a dot
 * product. A kernel rounds these vectors to about a byte and multiplies 16 genes by 64 at a time.
 * The rounding error of each vector is measured, which bounds the error of each product (by Cauchy
 * and Schwarz), so a screen can rule out nearly all pairs for certain. The engine computes the
 * others exactly, and so no result depends on the kernel. */
#pragma once

#include <math.h>
#include <stdint.h>

#include "core/base/memory.h"
#include "core/pairs/kernel.h"

enum { EARLY, LATE, STAGES };
enum { MAX_DIRECTIONS = 2 };

enum {
    PANEL = 16,  /* genes that are stored side by side */
    STRIPE = 64, /* the columns of a tile; its rows are one panel */
    STRIPE_PANELS = STRIPE / PANEL,
    BUNDLE = 8,    /* pairs that are computed exactly in one go */
    QUAD = 4,      /* samples are packed in whole groups of this many */
    EXACT_STEP = 8 /* an exact vector is padded with zeros to a multiple of this */
};

/* Correlations are clipped to this size before Fisher's transformation. */
constexpr double MAX_CORRELATION = 0.999999;

/* What the screens know about the genes of a panel. */
typedef struct {
    float unit[STAGES][PANEL];   /* the value of one step of its rounded values */
    float margin[STAGES][PANEL]; /* two genes' margins add up to a bound on the error of r */
    /* These two are in units of the gene's larger standard deviation. */
    float spread[STAGES][PANEL];
    float shift[PANEL]; /* the early mean less the late */
} Traits;

typedef enum {
    SCREEN_RATIO,      /* |z| of one stage > cut * max(|z| of the other, its constant) */
    SCREEN_DIFFERENCE, /* tanh |z_late - z_early| > cut */
    SCREEN_REGRESSION, /* ECF > cut in both orders; the constants are the stages' shares */
    SCREEN_COUNT
} Screen;

/* What a tile holds in place of a ratio's cut: see ratio_excess. */
static inline double squared_slope(double cut, double floor) {
    double slope = sinh(cut * floor) / floor;
    return slope * slope;
}

typedef struct {
    alignas(CACHE_LINE) int32_t products[STAGES][PANEL][STRIPE];
    Traits columns[STRIPE_PANELS];
    float column_cuts[MAX_DIRECTIONS][STRIPE];
    float row_cuts[MAX_DIRECTIONS][PANEL];
    const Traits *rows;
    float constants[STAGES];
    float widest_margin[STAGES]; /* of the columns */
    bool lower_cut;              /* a pair's cut is the lower of its genes' cuts, not the higher */
    uint64_t survivors[PANEL];   /* by row, a bit for each column that was not ruled out */
} Tile;

/* Sums over a gene's partners. */
typedef struct {
    double z[STAGES], squares[STAGES], steps; /* of z, of z^2, and of (z_late - z_early)^2 */
} PartnerSums;

/* The exact vectors of all genes. Genes past the last, up to a whole stripe, are zero. */
typedef struct {
    double *values;
    size_t gene_count, stride;
    size_t starts[STAGES], lengths[STAGES]; /* in a gene's row; padded */
} Vectors;

/* A few pairs, computed together. */
typedef struct {
    size_t count, a[BUNDLE], b[BUNDLE];
    double r[BUNDLE][STAGES], z[BUNDLE][STAGES];
} Bundle;

/* One stage of a panel, packed, is packed_rows() rows of PANEL words, which only its kernel reads.
 */
struct Kernel {
    const char *name;
    bool (*is_supported)(void);
    /* Rough processor time for one pair in one labelling: fixed, and for each sample. */
    double pair_nanoseconds, sample_nanoseconds;

    size_t (*packed_rows)(size_t quads);
    /* From the exact vectors of a panel, `stride` apart. `scratch` has room for PANEL of them. */
    void (*pack)(const double *first, size_t stride, size_t quads, float *scratch, int32_t *packed,
                 float *units, float *margins);
    /* Copies a packed panel to be panel `place` of a stripe, whose rows are STRIPE words. The
     * thread that places a stripe is the one to multiply by it. */
    void (*place)(const int32_t *packed, size_t quads, size_t place, int32_t *stripe);
    void (*multiply)(const int32_t *packed, const int32_t *stripe, size_t quads,
                     int32_t products[PANEL][STRIPE]);
    /* Sets the survivors of some rows, and returns whether there are any. */
    bool (*screen)(Screen screen, Tile *tile, size_t first_row, size_t end_row);

    /* The rest give the same bits in every kernel. */
    /* Centres `count` values that zeros pad to `length`, and scales them to length 1, unless they
     * are all equal. Returns the length that they had in between. */
    double (*standardize)(double *values, size_t count, size_t length, double *mean);
    void (*correlate)(const Vectors *vectors, Bundle *bundle);
    /* For the panel that begins with `first`. `scratch` has room for PANEL * stride values. */
    void (*sum_partners)(const Vectors *vectors, size_t first, double *scratch,
                         PartnerSums sums[PANEL]);
};

extern const Kernel plain_kernel, neon_kernel, avx2_kernel, avx512_kernel, amx_kernel;
