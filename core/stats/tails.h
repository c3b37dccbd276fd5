/* Upper tails of the classical distributions. None returns 0: a tail too small for a double is the
 * smallest that a double holds. */
#pragma once

/* Any other tail, brought within the same range. */
double as_p_value(double tail);
double normal_tail(double z);
double f_tail(double f, double numerator_freedom, double denominator_freedom);
/* The chance that random subsets of sizes `a` and `b` share at least `shared` of `universe` items.
 * The counts are doubles because a universe of pairs passes the range of GSL's version. */
double hypergeometric_tail(double shared, double a, double b, double universe);
