#include "core/figures/ratios.h"

/* Without a floor the density can peak within one bin, so its middle alone would not do. */
enum { POINTS_PER_BIN = 16 };

static double signed_ratio(const Labelling *labelling, size_t a, size_t b, const Statistic *sig,
                           Direction direction) {
    Pair pair = labelling_pair(labelling, a, b);
    double sizes[2];
    sig->measure(sig, &pair, sizes);
    return pair.r[EARLY] * pair.r[LATE] < 0 ? -sizes[direction] : sizes[direction];
}

static double null_share(const Null *null, Direction direction, double floor, double from,
                         double to) {
    double step = (to - from) / POINTS_PER_BIN, sum = 0;
    for (int point = 0; point < POINTS_PER_BIN; point++)
        sum += null_density(null, direction, floor, from + (point + 0.5) * step);
    return sum * step;
}

RatioHistogram ratio_histogram(const Labelling *labelling, size_t gene, const Statistic *sig,
                               const Null *null, Direction direction, double bar) {
    size_t partners = labelling->vectors.gene_count - 1;
    g_autofree double *ratios = g_new(double, partners);
    double largest = 0;
    for (size_t i = 0; i < partners; i++) {
        ratios[i] = signed_ratio(labelling, gene, i + (i >= gene), sig, direction);
        largest = fmax(largest, fabs(ratios[i]));
    }
    /* Always shows the bar, and does not let one huge ratio squeeze the rest into one bin. */
    RatioHistogram histogram = {.reach = fmax(1, 1.1 * CLAMP(largest, bar, 2 * bar))};
    for (size_t i = 0; i < partners; i++) {
        double place = (ratios[i] / histogram.reach + 1) * RATIO_BINS / 2;
        if (place >= 0 && place < RATIO_BINS)
            histogram.observed[(size_t)place]++;
        else
            histogram.outside++;
        histogram.beyond_bar += fabs(ratios[i]) > bar * (1 + TIE);
    }
    for (size_t bin = 0; bin < RATIO_BINS; bin++)
        histogram.fitted[bin] =
            (double)partners * null_share(null, direction, sig_floor(sig, direction),
                                          ratio_bin_edge(&histogram, bin),
                                          ratio_bin_edge(&histogram, bin + 1));
    return histogram;
}
