/* Each is one integral over the denominator. */
#include "core/pairs/quotient.h"

#include <float.h>
#include <glib.h>
#include <gsl/gsl_integration.h>
#include <math.h>

/* In standard deviations: the integrals ignore what lies beyond. */
constexpr double REACH = 9.0;
/* Asked of the error estimate, which overstates the error by orders of magnitude. */
constexpr double TOLERANCE = 1e-6;
enum { MAX_HALVINGS = 16 };

typedef enum { BEYOND, ABOVE, DENSITY } Wanted;

typedef struct {
    const Quotient *quotient;
    Wanted wanted;
    double value;
} Question;

static double normal_density(double x, double sd) {
    return exp(-x * x / (2 * sd * sd)) / (sd * sqrt(2 * G_PI));
}

static double upper_tail(double x, double sd) {
    return erfc(x / (sd * G_SQRT2)) / 2;
}

static double given_denominator(double denominator, void *context) {
    const Question *question = context;
    const Quotient *q = question->quotient;
    double divisor = MAX(fabs(denominator), q->floor), needed = question->value * divisor;
    double centre = copysign(1, denominator) * (q->intercept + q->slope * denominator);
    double answer = question->wanted == DENSITY
                        ? divisor * normal_density(needed - centre, q->scatter)
                        : upper_tail(needed - centre, q->scatter);
    if (question->wanted == BEYOND)
        answer += upper_tail(needed + centre, q->scatter);
    return answer * normal_density(denominator - q->mean, q->sd);
}

/* GSL's own adaptive routines need a workspace, and abort when they miss their tolerance. `known`
 * is roughly what the rest of the integral holds. */
static double integrate(const gsl_function *f, double from, double to, double known, int depth) {
    double value, error, size, variation;
    gsl_integration_qk21(f, from, to, &value, &error, &size, &variation);
    if (depth == MAX_HALVINGS || error <= TOLERANCE * MAX(known + value, DBL_MIN))
        return value;
    double middle = (from + to) / 2;
    double first = integrate(f, from, middle, known + value / 2, depth + 1);
    return first + integrate(f, middle, to, known + first, depth + 1);
}

/* In pieces without a kink, the floor's first, since they hold most of a small tail. */
static double answer(Question question) {
    const Quotient *q = question.quotient;
    double low = q->mean - REACH * q->sd, high = q->mean + REACH * q->sd;
    double lead = fabs(question.value) - fabs(q->slope);
    if (lead > 0) {
        /* Further out, the numerator cannot keep up. */
        double reach = q->floor + (fabs(q->intercept) + REACH * q->scatter) / lead;
        low = MAX(low, -reach);
        high = MIN(high, reach);
    }
    const double pieces[][2] = {{0, q->floor}, {-q->floor, 0}, {q->floor, high}, {low, -q->floor}};
    gsl_function function = {given_denominator, &question};
    double sum = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(pieces); i++) {
        double from = MAX(pieces[i][0], low), to = MIN(pieces[i][1], high);
        if (from >= to)
            continue;
        /* Over the least floor, the midpoint is as good. */
        if (to - from < 1e-4 * MIN(q->sd, q->scatter) && i < 2)
            sum += (to - from) * given_denominator((from + to) / 2, &question);
        else
            sum += integrate(&function, from, to, sum, 0);
    }
    return sum;
}

double quotient_beyond(const Quotient *quotient, double size) {
    return answer((Question){quotient, BEYOND, size});
}

static double below_negative(const Quotient *quotient, double value) {
    Quotient negated = *quotient;
    negated.intercept *= -1;
    negated.slope *= -1;
    return answer((Question){&negated, ABOVE, -value});
}

double quotient_above(const Quotient *quotient, double value) {
    return value >= 0 ? answer((Question){quotient, ABOVE, value})
                      : 1 - below_negative(quotient, value);
}

double quotient_below(const Quotient *quotient, double value) {
    return value >= 0 ? 1 - quotient_above(quotient, value) : below_negative(quotient, value);
}

double quotient_density(const Quotient *quotient, double value) {
    return answer((Question){quotient, DENSITY, value});
}
