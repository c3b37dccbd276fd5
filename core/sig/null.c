#include "core/sig/null.h"

#include <float.h>
#include <glib.h>
#include <gsl/gsl_integration.h>
#include <math.h>

/* Genes that are copies of each other, or constant, would have a null without any width. */
#define LEAST_SD 1e-6
/* In standard deviations: the integrals ignore what lies beyond. */
#define REACH 9.0
/* Asked of the error estimate, which overstates the error by orders of magnitude. */
#define TOLERANCE 1e-6
enum { MAX_HALVINGS = 16, MAX_BAR_STEPS = 100 };

/* The denominator is normal, and given it the numerator is normal about a line. */
typedef struct {
    double mean, sd;
    double intercept, slope, scatter;
    double floor, ratio;
} Quotient;

static Quotient quotient_of(const Null *null, Direction direction, double floor, double ratio) {
    double sd = MAX(null->sd, LEAST_SD), step = MAX(sqrt(null->step_variance), LEAST_SD);
    if (direction == GAIN)
        return (Quotient){null->mean, sd, 0, 1, step, floor, ratio};
    double late = hypot(sd, step), slope = sd * sd / (late * late);
    return (Quotient){null->mean, late, null->mean * (1 - slope), slope, sd * step / late,
                      floor,      ratio};
}

static double normal_density(double x, double sd) {
    return exp(-x * x / (2 * sd * sd)) / (sd * sqrt(2 * G_PI));
}

static double normal_tail(double x, double sd) {
    return erfc(x / (sd * G_SQRT2)) / 2;
}

static double tail_given(double denominator, void *context) {
    const Quotient *q = context;
    double needed = q->ratio * MAX(fabs(denominator), q->floor);
    double centre = q->intercept + q->slope * denominator;
    return normal_density(denominator - q->mean, q->sd) *
           (normal_tail(needed - centre, q->scatter) + normal_tail(needed + centre, q->scatter));
}

static double density_given(double denominator, void *context) {
    const Quotient *q = context;
    double divisor = copysign(MAX(fabs(denominator), q->floor), denominator);
    double centre = q->intercept + q->slope * denominator;
    return normal_density(denominator - q->mean, q->sd) * fabs(divisor) *
           normal_density(q->ratio * divisor - centre, q->scatter);
}

/* GSL's own adaptive routines need a workspace, and abort when they miss their tolerance. */
static double integrate(const gsl_function *f, double from, double to, double known, int depth) {
    double value, error, unused;
    gsl_integration_qk21(f, from, to, &value, &error, &unused, &unused);
    if (depth == MAX_HALVINGS || error <= TOLERANCE * MAX(known + value, DBL_MIN))
        return value;
    double middle = (from + to) / 2,
           first = integrate(f, from, middle, known + value / 2, depth + 1);
    return first + integrate(f, middle, to, known + first, depth + 1);
}

/* In pieces without a kink, the floor's first, since they hold most of a small tail. */
static double over_denominator(Quotient *q, double (*given)(double, void *)) {
    double size = fabs(q->ratio), low = q->mean - REACH * q->sd, high = q->mean + REACH * q->sd;
    if (size > q->slope) {
        /* Further out, the numerator cannot keep up. */
        double reach = q->floor + (fabs(q->intercept) + REACH * q->scatter) / (size - q->slope);
        low = MAX(low, -reach);
        high = MIN(high, reach);
    }
    const double pieces[][2] = {{0, q->floor}, {-q->floor, 0}, {q->floor, high}, {low, -q->floor}};
    gsl_function function = {given, q};
    double sum = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(pieces); i++) {
        double from = MAX(pieces[i][0], low), to = MIN(pieces[i][1], high);
        if (from < to)
            sum += integrate(&function, from, to, sum, 0);
    }
    return sum;
}

double null_tail(const Null *null, Direction direction, double floor, double size) {
    Quotient quotient = quotient_of(null, direction, floor, size);
    double tail = over_denominator(&quotient, tail_given);
    return CLAMP(tail, DBL_MIN, 1);
}

double null_density(const Null *null, Direction direction, double floor, double ratio) {
    Quotient quotient = quotient_of(null, direction, floor, ratio);
    return over_denominator(&quotient, density_given);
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
