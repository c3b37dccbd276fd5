/* The sheet's columns as a design sees them: one cell for each position. */
#pragma once

#include "core/prep/design.h"

/* Beyond this many different numbers a column is a measurement, unless it is technical. */
enum { MOST_CODES = 8 };
constexpr size_t NO_LEVEL = SIZE_MAX;

/* Numbers a column's values in order of first appearance, and returns how many there are. `codes`
 * gets one for each position, NO_LEVEL for an empty cell. */
size_t code_levels(const Design *design, const char *const *cells, size_t *codes);
/* How many samples share their level with a sample of another stage. No code is NO_LEVEL. */
size_t count_across_stages(const Design *design, const size_t *codes, size_t level_count);
/* Reads a column as numbers: NAN for an empty cell and for text. Returns how many hold text. */
size_t read_numbers(const Design *design, const SheetColumn *column, double *values);
/* Whether a column's name says that it records how the samples were processed. */
bool is_technical(const SheetColumn *column);
