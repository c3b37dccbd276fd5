/* All of a kernel's logic. The file that includes this has included kernel_vectors.h, and supplies:
 *
 *   WORD_SAMPLES    how many rounded values a 32-bit word holds: 4 or 2
 *   LIMIT           the largest size of a rounded value
 *   OFFSET          what makes a column's bytes unsigned; 0 where they need not be
 *   Sums            what `accumulate` keeps: Words, or Halves for two 16-bit sums in a word
 *   BLOCK_ROWS      how many rows of Sums, two vectors each, fit in the registers
 *   accumulate      adds the products of each word's values in the columns and in the row
 *   widen           turns what `accumulate` keeps into one sum a word
 *   lower, higher, multiply_add (fused or not), positive_lanes (a bit for each) */
#pragma once

#include "core/pairs/kernel_exact.h"
#include "core/pairs/kernel_products.h"
#include "core/pairs/kernel_screens.h"

#define ALL_BUT_PRODUCTS                                                                           \
    .screen = screen, .standardize = standardize, .correlate = correlate,                          \
    .sum_partners = sum_partners
#define KERNEL_FUNCTIONS                                                                           \
    .is_supported = is_supported, .packed_rows = packed_rows, .pack = pack, .place = place,        \
    .multiply = multiply, ALL_BUT_PRODUCTS
