/* The random-walk null of one gene. Over its partners z_early is normal, and z_late is z_early
 * plus a normal step. A gain's ratio is z_late / z_early, and a loss's is its inverse. */
#pragma once

typedef enum { GAIN, LOSS } Direction;

typedef struct {
    double mean, sd; /* of z_early */
    double step_variance;
} Null;

/* In all of these, the denominator's size counts as at least `floor`, which may be 0. */

/* The chance of a ratio at least this large in size: the nominal p-value. Never 0. */
double null_tail(const Null *null, Direction direction, double floor, double size);
/* The size whose tail is `p`. */
double null_bar(const Null *null, Direction direction, double floor, double p);
/* The density of the ratio with its sign. */
double null_density(const Null *null, Direction direction, double floor, double ratio);
