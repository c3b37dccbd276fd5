/* The quick first step of the ratio's screen, which needs only sums of 16-bit numbers.
 *
 * To pass a cut, the numerator's r must lie above a concave curve that rises with the denominator's
 * r from the floor on. For every cut from `lowest` to `highest`, the curve stays above a line that
 * climbs by `rise` and then goes on level. So a pair can pass only if
 *
 *     numerator - clamp(slope * (denominator - floor), 0, rise) > min(its cut, highest). */
#pragma once

#include <stdint.h>

/* A correlation of 1 in 16 bits. Scaling the products needs the rest of their range. */
enum { ONE = 6000 };

typedef struct {
    float lowest, highest;
    int16_t slope; /* in units of 2^-15 */
    int16_t rise;
} Sieve;

/* For cuts of about `typical`. False where it would let too much through to be of use. */
bool sieve_fit(Sieve *sieve, double floor, double typical);
