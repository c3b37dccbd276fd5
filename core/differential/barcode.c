/* Where the barcode test calls a gene expressed: well above the lowest mode of its density. */
#include <math.h>

#include "core/differential/transform.h"

enum {
    STEPS_PER_BANDWIDTH = 4,
    REACH = 4 * STEPS_PER_BANDWIDTH,
    MOST_STEPS = 1024,
    SPREADS_ABOVE_SILENCE = 6,
};

/* A lower peak is a stray sample or two, whose spread says nothing about silence. */
static const double LEAST_SILENT_HEIGHT = 0.1;

/* Silverman's rule, as R's density() applies it. */
static double bandwidth(const Ranked *sorted, size_t count) {
    double mean = 0, squares = 0;
    for (size_t i = 0; i < count; i++)
        mean += sorted[i].value / (double)count;
    for (size_t i = 0; i < count; i++)
        squares += (sorted[i].value - mean) * (sorted[i].value - mean);
    double spread = sqrt(squares / (double)(count - 1));
    double quartiles = sorted_quantile(sorted, count, 0.75) - sorted_quantile(sorted, count, 0.25);
    return 0.9 * (quartiles > 0 ? fmin(spread, quartiles / 1.34) : spread) * pow(count, -0.2);
}

/* NAN unless another mode lies above it. */
static double silent_mode(const Ranked *sorted, size_t count) {
    double lowest = sorted[0].value, range = sorted[count - 1].value - lowest;
    double step = fmax(bandwidth(sorted, count) / STEPS_PER_BANDWIDTH, range / MOST_STEPS);
    /* A range that overflows, or is too fine to divide, would put values beyond the grid. */
    if (!isnormal(step))
        return NAN;
    double kernel[2 * REACH + 1], weights[MOST_STEPS + 2] = {};
    double density[MOST_STEPS + 2 * REACH + 3] = {};
    for (int i = 0; i <= REACH; i++)
        kernel[REACH + i] = kernel[REACH - i] =
            exp(-0.5 * i * i / (STEPS_PER_BANDWIDTH * STEPS_PER_BANDWIDTH));
    for (size_t i = 0; i < count; i++) {
        double place = (sorted[i].value - lowest) / step, share = place - floor(place);
        weights[(size_t)place] += 1 - share;
        weights[(size_t)place + 1] += share;
    }
    size_t points = (size_t)(range / step) + 2;
    for (size_t point = 0; point < points; point++)
        for (size_t i = 0; weights[point] > 0 && i < G_N_ELEMENTS(kernel); i++)
            density[point + i] += weights[point] * kernel[i];

    double highest = 0, silent = NAN;
    for (size_t i = REACH; i < points + REACH; i++)
        highest = MAX(highest, density[i]);
    for (size_t i = REACH; i < points + REACH; i++) {
        double rise = density[i] - density[i - 1], fall = density[i] - density[i + 1];
        if (rise <= 0 || fall < 0)
            continue;
        if (!isnan(silent))
            return silent;
        /* The top of the parabola through the three points. */
        if (density[i] >= LEAST_SILENT_HEIGHT * highest)
            silent = lowest + step * ((double)(i - REACH) + (rise - fall) / (2 * (rise + fall)));
    }
    return NAN;
}

double barcode_threshold(const Ranked *sorted, size_t count) {
    if (count < 2 || sorted[0].value == sorted[count - 1].value)
        return NAN;
    double mode = silent_mode(sorted, count), squares = 0;
    size_t below = 0;
    for (; below < count && sorted[below].value <= mode; below++)
        squares += (mode - sorted[below].value) * (mode - sorted[below].value);
    return mode + SPREADS_ABOVE_SILENCE * sqrt(squares / (double)MAX(below, 1));
}
