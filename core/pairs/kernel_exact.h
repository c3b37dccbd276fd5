/* Arithmetic in double precision. Written once, and compiled into each kernel. Every sum is taken
 * in an order that does not depend on the width of the vectors. */
#pragma once

enum { DOUBLE_LANES = LANES / 2, PARTNERS = 4, SIDE_BY_SIDE = 2 };

enum { STEP_VECTORS = EXACT_STEP / DOUBLE_LANES };

INLINE double total_of(const Doubles sums[STEP_VECTORS]) {
    double part[EXACT_STEP];
    UNROLLED for (size_t i = 0; i < EXACT_STEP; i++) {
        part[i] = sums[i / DOUBLE_LANES][i % DOUBLE_LANES];
    }
    return ((part[0] + part[4]) + (part[2] + part[6])) +
           ((part[1] + part[5]) + (part[3] + part[7]));
}

TARGET static double standardize(double *values, size_t count, size_t length, double *mean) {
    Doubles sums[STEP_VECTORS] = {}, squares[STEP_VECTORS] = {};
    for (size_t i = 0; i < length; i += EXACT_STEP) {
        UNROLLED for (size_t v = 0; v < STEP_VECTORS; v++) {
            sums[v] += ((Doubles *)(values + i))[v];
        }
    }
    double centre = *mean = total_of(sums) / (double)count;
    /* Loading from here on gives 1 for each of the last step's values, and 0 for its padding. */
    static const double ramp[2 * EXACT_STEP] = {1, 1, 1, 1, 1, 1, 1, 1};
    for (size_t i = 0; i < length; i += EXACT_STEP) {
        const Doubles *present =
            (const Doubles *)(ramp + (i + EXACT_STEP < length ? 0 : length - count));
        UNROLLED for (size_t v = 0; v < STEP_VECTORS; v++) {
            Doubles centred = ((Doubles *)(values + i))[v] -= centre * present[v];
            squares[v] += centred * centred;
        }
    }
    double norm = sqrt(total_of(squares)), factor = norm > 0 ? 1 / norm : 0;
    for (size_t i = 0; i < length; i += DOUBLE_LANES)
        *(Doubles *)(values + i) *= factor;
    return norm;
}

INLINE void correlate_pair(const Vectors *vectors, size_t a, size_t b, double r[STAGES]) {
    for (int stage = 0; stage < STAGES; stage++) {
        const double *x = vectors->values + a * vectors->stride + vectors->starts[stage];
        const double *y = vectors->values + b * vectors->stride + vectors->starts[stage];
        Doubles sums[STEP_VECTORS] = {};
        for (size_t i = 0; i < vectors->lengths[stage]; i += EXACT_STEP) {
            UNROLLED for (size_t v = 0; v < STEP_VECTORS; v++) {
                sums[v] += ((const Doubles *)(x + i))[v] * ((const Doubles *)(y + i))[v];
            }
        }
        double sum = total_of(sums);
        r[stage] = CLAMP(sum, -1, 1);
    }
}

INLINE Doubles choose(DoubleBits mask, Doubles yes, Doubles no) {
    return (Doubles)((mask & (DoubleBits)yes) | (~mask & (DoubleBits)no));
}

/* Fisher's z to within 1e-14. The C library's is slower, and its last bit depends on the machine.
 */
INLINE Doubles fisher_lanes(Doubles r) {
    const Doubles limit = MAX_CORRELATION - (Doubles){};
    r = choose((DoubleBits)(r > limit), limit, choose((DoubleBits)(r < -limit), -limit, r));
    /* (1 + r) / (1 - r) = m 2^k with m near 1; then z = k ln(2) / 2 + atanh((m - 1) / (m + 1)). */
    Doubles above = 1 + r, below = 1 - r;
    DoubleBits exponent = ((DoubleBits)above - (DoubleBits)below + (UINT64_C(2047) << 51)) >> 52;
    below *= (Doubles)(exponent << 52);
    Doubles k = (Doubles)(exponent | UINT64_C(0x433) << 52) - (0x1p52 + 1023);
    Doubles t = (above - below) / (above + below), square = t * t, series = {};
    UNROLLED for (int power = 19; power > 0; power -= 2) {
        series = series * square + 1.0 / power;
    }
    return k * (G_LN2 / 2) + t * series;
}

TARGET static void correlate(const Vectors *vectors, Bundle *bundle) {
    for (size_t i = 0; i < bundle->count; i++)
        correlate_pair(vectors, bundle->a[i], bundle->b[i], bundle->r[i]);
    for (size_t v = 0; v * DOUBLE_LANES < bundle->count * STAGES; v++)
        ((Doubles *)bundle->z)[v] = fisher_lanes(((const Doubles *)bundle->r)[v]);
}

typedef struct {
    Doubles z[STAGES], squares[STAGES], steps;
} LaneSums;

/* Adds PARTNERS partners to the sums of some genes, whose values stand side by side in `genes`. */
INLINE void add_partners(const Vectors *vectors, const double *genes, size_t first_gene,
                         size_t first_partner, LaneSums sums[SIDE_BY_SIDE]) {
    const double *partners = vectors->values + first_partner * vectors->stride;
    Doubles z[STAGES][PARTNERS][SIDE_BY_SIDE];
    for (int stage = 0; stage < STAGES; stage++) {
        Doubles r[PARTNERS][SIDE_BY_SIDE] = {};
        size_t start = vectors->starts[stage];
        for (size_t i = start; i < start + vectors->lengths[stage]; i++) {
            UNROLLED for (size_t n = 0; n < (size_t)PARTNERS * SIDE_BY_SIDE; n++) {
                size_t p = n / SIDE_BY_SIDE, v = n % SIDE_BY_SIDE;
                r[p][v] +=
                    partners[p * vectors->stride + i] * ((const Doubles *)(genes + i * PANEL))[v];
            }
        }
        UNROLLED for (size_t n = 0; n < (size_t)PARTNERS * SIDE_BY_SIDE; n++) {
            size_t p = n / SIDE_BY_SIDE, v = n % SIDE_BY_SIDE;
            z[stage][p][v] = fisher_lanes(r[p][v]);
        }
    }
    for (size_t p = 0; p < PARTNERS; p++) {
        size_t self = first_partner + p - first_gene;
        if (self < (size_t)SIDE_BY_SIDE * DOUBLE_LANES)
            for (int stage = 0; stage < STAGES; stage++)
                z[stage][p][self / DOUBLE_LANES][self % DOUBLE_LANES] = 0;
        UNROLLED for (size_t v = 0; v < SIDE_BY_SIDE; v++) {
            UNROLLED for (int stage = 0; stage < STAGES; stage++) {
                sums[v].z[stage] += z[stage][p][v];
                sums[v].squares[stage] += z[stage][p][v] * z[stage][p][v];
            }
            Doubles step = z[LATE][p][v] - z[EARLY][p][v];
            sums[v].steps += step * step;
        }
    }
}

TARGET static void sum_partners(const Vectors *vectors, size_t first, double *scratch,
                                PartnerSums sums[PANEL]) {
    for (size_t gene = 0; gene < PANEL; gene++)
        for (size_t i = 0; i < vectors->stride; i++)
            scratch[i * PANEL + gene] = vectors->values[(first + gene) * vectors->stride + i];
    LaneSums lanes[PANEL / DOUBLE_LANES] = {};
    for (size_t partner = 0; partner < vectors->gene_count; partner += PARTNERS)
        for (size_t gene = 0; gene < PANEL; gene += (size_t)SIDE_BY_SIDE * DOUBLE_LANES)
            add_partners(vectors, scratch + gene, first + gene, partner,
                         lanes + gene / DOUBLE_LANES);
    for (size_t gene = 0; gene < PANEL; gene++) {
        const LaneSums *from = &lanes[gene / DOUBLE_LANES];
        size_t lane = gene % DOUBLE_LANES;
        sums[gene] = (PartnerSums){{from->z[EARLY][lane], from->z[LATE][lane]},
                                   {from->squares[EARLY][lane], from->squares[LATE][lane]},
                                   from->steps[lane]};
    }
}
