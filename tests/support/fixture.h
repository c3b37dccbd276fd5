/* The tables of numbers in tests/fixtures, and random ones. */
#pragma once

#include <stdint.h>

#include "core/data/matrix.h"

/* Its headings become the matrix's samples. */
Matrix *fixture(const char *name);
double fixture_value(const Matrix *table, size_t row, const char *heading);

/* Agreement with a value that R wrote with ten digits; NAN agrees with NAN alone. */
void check_relative(double actual, double expected, double share, const char *file, int line);
#define assert_relative(actual, expected, share)                                                   \
    check_relative(actual, expected, share, __FILE__, __LINE__)

/* A named_matrix of standard normal values. */
Matrix *noise_matrix(size_t genes, size_t samples, uint64_t seed);
