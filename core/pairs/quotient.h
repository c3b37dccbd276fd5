/* The distribution of one normal variable divided by another. */
#pragma once

/* The denominator is normal. Given it, the numerator is normal about a line. In the division, the
 * denominator's size counts as at least `floor`, which may be 0. */
typedef struct {
    double mean, sd;
    double intercept, slope, scatter;
    double floor;
} Quotient;

/* Genes that are copies of each other, or constant, would give a null without any width. */
constexpr double LEAST_SD = 1e-6;

/* The chance of a quotient at least this large in size. */
double quotient_beyond(const Quotient *quotient, double size);
/* The chances of one at least this high, and of one at most this high. */
double quotient_above(const Quotient *quotient, double value);
double quotient_below(const Quotient *quotient, double value);
double quotient_density(const Quotient *quotient, double value);
