/* Rows of values in the fewest bytes that give them back exactly. Counts and rounded decimals take
 * a quarter or half the room of doubles, and writing them is the slowest step of an upload.
 *
 * A packed row is two bytes, the size of a cell and a number of decimals d, then its cells, little-
 * endian. A cell of 8 bytes is a double. One of 2 or 4 is a signed integer n that stands for n /
 * 10^d, or for a missing value if it is the lowest of its size. Stored data depend on this format.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* The most bytes that a row of `count` values can take. */
size_t packed_size_limit(size_t count);
/* Returns the bytes written. `scratch` has room for `count`. */
size_t pack_row(const double *values, size_t count, int32_t *scratch, uint8_t *packed);

/* The size of the row at `packed`; 0 if the `available` bytes do not hold a valid one. */
size_t packed_size(const uint8_t *packed, size_t available, size_t count);
/* Unpacks `count` values: those of the given columns or, where that is nullptr, the first. */
void unpack_row(const uint8_t *packed, const size_t *columns, size_t count, double *values);
