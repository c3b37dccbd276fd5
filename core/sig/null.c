#include "core/sig/null.h"

#include <glib.h>
#include <math.h>

#include "core/pairs/quotient.h"
#include "core/stats/tails.h"

enum { MAX_BAR_STEPS = 100 };

static Quotient quotient_of(const Null *null, Direction direction, double floor) {
    double sd = MAX(null->sd, LEAST_SD), step = MAX(sqrt(null->step_variance), LEAST_SD);
    if (direction == GAIN)
        return (Quotient){null->mean, sd, 0, 1, step, floor};
    double late = sqrt(sd * sd + step * step), slope = sd * sd / (late * late);
    return (Quotient){null->mean, late, null->mean * (1 - slope), slope, sd * step / late, floor};
}

double null_tail(const Null *null, Direction direction, double floor, double size) {
    Quotient quotient = quotient_of(null, direction, floor);
    return as_p_value(quotient_beyond(&quotient, size));
}

double null_density(const Null *null, Direction direction, double floor, double ratio) {
    Quotient quotient = quotient_of(null, direction, floor);
    return quotient_density(&quotient, ratio);
}

/* Newton's method on the logarithms, which are nearly in line, kept inside a bracket. */
double null_bar(const Null *null, Direction direction, double floor, double p) {
    double low = 1e-9, high = 1e9, size = 3;
    for (int step = 0; step < MAX_BAR_STEPS; step++) {
        double tail = null_tail(null, direction, floor, size);
        *(tail > p ? &low : &high) = size;
        double density = null_density(null, direction, floor, size) +
                         null_density(null, direction, floor, -size);
        double next = size * pow(tail / p, tail / (size * density));
        if (!(next >= low && next <= high))
            next = sqrt(low * high);
        if (fabs(next - size) <= 1e-7 * size)
            return next;
        size = next;
    }
    return size;
}
