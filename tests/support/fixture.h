/* The tables of numbers in tests/fixtures. */
#pragma once

#include "core/data/matrix.h"

/* Its headings become the matrix's samples. */
Matrix *fixture(const char *name);
double fixture_value(const Matrix *table, size_t row, const char *heading);

/* Agreement with a value that R wrote with ten digits; NAN agrees with NAN alone. */
void check_relative(double actual, double expected, double share, const char *file, int line);
#define assert_relative(actual, expected, share)                                                   \
    check_relative(actual, expected, share, __FILE__, __LINE__)
