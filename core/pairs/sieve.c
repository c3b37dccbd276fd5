#include "core/pairs/sieve.h"

#include <glib.h>
#include <math.h>

constexpr double LEAST_USEFUL_CUT = 0.1;

/* `reach` is the cut times the floor, in z. */
static double curve(double reach, double floor, double denominator) {
    return tanh(reach * denominator / floor);
}

bool sieve_fit(Sieve *sieve, double floor, double typical) {
    if (typical < LEAST_USEFUL_CUT)
        return false;
    double reach = 1.1 * atanh(MIN(typical, 0.99)), highest = tanh(reach);
    /* The line is the chord to where the curve has nearly levelled off, or less steep. */
    double rise = 0.95 * (1 - highest), end = floor * atanh(highest + rise) / reach;
    double slope = MIN(rise / (end - floor), 0.999), knee = floor + rise / slope;
    /* The curve is concave in tanh(reach) too, so the cuts that clear the knee form a range. */
    while (curve(0.8 * reach, floor, knee) >= tanh(0.8 * reach) + rise)
        reach *= 0.8;
    *sieve = (Sieve){(float)tanh(reach), (float)highest, (int16_t)(slope * 0x1p15),
                     (int16_t)(rise * ONE)};
    return true;
}
