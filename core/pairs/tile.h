/* What the engine and its kernels exchange.
 *
 * A gene's values in one stage are centred and scaled to length 1, so that a correlation is a dot
 * product. A kernel rounds the values, as a rule to about a byte, and multiplies 16 genes by 64 at
 * a time. The rounding error of each vector is measured, which bounds the error of each product (by
 * Cauchy and Schwarz), so a screen can rule out nearly all pairs for certain. The engine computes
 * the others exactly, and so no result depends on the kernel. */
#pragma once

#include <stdint.h>

#include "core/base/memory.h"
#include "core/pairs/kernel.h"
#include "core/pairs/sieve.h"

enum { EARLY, LATE, STAGES };
enum { MAX_DIRECTIONS = 2 };

enum {
    PANEL = 16,  /* genes that are stored side by side */
    STRIPE = 64, /* the columns of a tile; its rows are one panel */
    STRIPE_PANELS = STRIPE / PANEL,
    BUNDLE = 8,    /* pairs that are computed exactly in one go */
    MAX_GROUP = 3, /* labellings that share their products: see group.h */
    EXACT_STEP = 8 /* an exact vector is padded with zeros to a multiple of this */
};

/* Correlations are clipped to this size before Fisher's transformation. */
constexpr double MAX_CORRELATION = 0.999999;

/* What the screens know about the genes of a stripe, in one labelling. */
typedef struct {
    float margin[STAGES][STRIPE]; /* two genes' margins add up to a bound on the error of r */
    float widest_margin[STAGES][STRIPE_PANELS];
    /* These two are in units of the gene's larger standard deviation. */
    float spread[STAGES][STRIPE];
    float shift[STRIPE];          /* the early mean less the late */
    int16_t mean[STAGES][STRIPE]; /* of the rounded values: see Deposit */
} Traits;

typedef enum {
    SCREEN_RATIO,      /* |z| of one stage > cut * max(|z| of the other, its constant) */
    SCREEN_DIFFERENCE, /* tanh |z_late - z_early| > cut */
    SCREEN_REGRESSION, /* ECF > cut in both orders; the constants are the stages' shares */
} Screen;

typedef struct {
    alignas(CACHE_LINE) int16_t r[STAGES][PANEL][STRIPE];
    /* For SCREEN_RATIO a cut is the r that passes it at the floor: tanh(cut * constant). */
    float column_cuts[MAX_DIRECTIONS][STRIPE];
    float row_cuts[MAX_DIRECTIONS][PANEL];
    const Traits *rows, *columns;
    size_t first_row; /* the panel's place in `rows` */
    float constants[STAGES];
    float widest_margin[STAGES]; /* of the columns */
    bool sifts;
    Sieve sieves[MAX_DIRECTIONS];
    /* The kernel keeps the sieve's terms for the columns, until a cut changes. */
    int16_t column_levels[MAX_DIRECTIONS][STRIPE];
    bool has_levels;
    bool lower_cut;            /* a pair's cut is the lower of its genes' cuts, not the higher */
    uint64_t survivors[PANEL]; /* by row, a bit for each column that was not ruled out */
} Tile;

/* A panel's values over a few samples are rounded together, and packed as rows of PANEL words that
 * only their kernel reads. */
typedef struct {
    float unit[PANEL];   /* the value of one step */
    float sum[PANEL];    /* of the rounded values, in steps */
    float missed[PANEL]; /* the sum of the squared errors, in steps */
} Rounding;

/* Where their products go. Each is multiplied by its row's and its column's scale, both in units of
 * 2^-15, and added to `r`. Where there are means, `r` starts anew from minus their product. */
typedef struct {
    int16_t (*r)[STRIPE];
    const int16_t *row_scales, *column_scales;
    const int16_t *row_means, *column_means;
} Deposit;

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

/* One way to round values and to multiply them. */
typedef struct {
    size_t most_samples; /* that are rounded together */
    int dropped_bits;    /* of a product, so that it fits in 16 */
    size_t (*packed_rows)(size_t samples);
    /* `values` has a row of PANEL for each sample, and then rows of 0 up to `most_samples`. */
    void (*pack)(const float *values, size_t rows, int32_t *packed, Rounding *rounding);
    /* Copies a packed panel to be panel `place` of a stripe, which has room for STRIPE words a row.
     * The thread that places a stripe is the one to multiply by it. */
    void (*place)(const int32_t *packed, size_t rows, size_t place, int32_t *stripe);
    void (*multiply)(const int32_t *packed, const int32_t *stripe, size_t rows,
                     int16_t products[PANEL][STRIPE]);
} Multiplier;

/* Correlations that arise by chance shrink as a stage grows, and the error of bytes does not. From
 * about this size it lets so many pairs through the screen that floats are the quicker. */
enum { FLOATS_FROM = 3000 };

struct Kernel {
    const char *name;
    bool (*is_supported)(void);
    /* Rough processor time for one pair in one labelling: fixed, and for each sample. */
    double pair_nanoseconds, sample_nanoseconds;
    /* The sizes of a stage from which it pays to take two shuffles together, and three. */
    size_t shares_from[MAX_GROUP - 1];

    Multiplier bytes, floats;
    void (*deposit)(const int16_t products[PANEL][STRIPE], const Deposit *into);
    /* Sets the survivors of some rows, and returns a bit for each row that has any. */
    uint32_t (*screen)(Screen screen, Tile *tile, size_t first_row, size_t end_row);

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
