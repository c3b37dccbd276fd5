#include "core/stats/tails.h"

#include <float.h>
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sf_gamma.h>
#include <math.h>

double as_p_value(double tail) {
    return isnan(tail) ? NAN : fmin(1, fmax(tail, DBL_MIN));
}

double normal_tail(double z) {
    return as_p_value(gsl_cdf_ugaussian_Q(z));
}

double f_tail(double f, double numerator_freedom, double denominator_freedom) {
    if (isnan(f))
        return NAN;
    return as_p_value(gsl_cdf_fdist_Q(f, numerator_freedom, denominator_freedom));
}

static double log_choose(double n, double k) {
    return gsl_sf_lngamma(n + 1) - gsl_sf_lngamma(k + 1) - gsl_sf_lngamma(n - k + 1);
}

double hypergeometric_tail(double shared, double a, double b, double universe) {
    double neither = universe - a - b;
    if (shared <= fmax(0, -neither))
        return 1;
    /* Sum whichever side of the mean has falling terms. */
    bool upper = shared * universe > a * b;
    double k = upper ? shared : shared - 1, sum = 0;
    double term = exp(log_choose(a, k) + log_choose(universe - a, b - k) - log_choose(universe, b));
    while (term > sum * DBL_EPSILON) {
        sum += term;
        if (upper)
            term *= (a - k) * (b - k) / ((k + 1) * (neither + k + 1));
        else
            term *= k * (neither + k) / ((a - k + 1) * (b - k + 1));
        k += upper ? 1 : -1;
    }
    return as_p_value(upper ? sum : 1 - sum);
}
