/* All of a kernel's logic. The file that includes this has included kernel_vectors.h, and supplies:
 *
 *   BYTE_LIMIT      the largest size of a rounded value
 *   NARROW_SUMS     whether `accumulate` keeps two 16-bit sums in a word, not one of 32 bits
 *   BLOCK_ROWS      how many rows of sums, two vectors each, fit in the registers
 *   accumulate      adds the products of each word's unsigned bytes with its signed bytes
 *   widen           turns what `accumulate` keeps into one sum a word
 *   lower, higher, multiply_add (fused or not), positive_lanes (a bit for each) */
#pragma once

#include "core/pairs/kernel_exact.h"
#include "core/pairs/kernel_products.h"
#include "core/pairs/kernel_screens.h"

#define KERNEL_FUNCTIONS                                                                           \
    .is_supported = is_supported, .packed_rows = packed_rows, .pack = pack, .place = place,        \
    .multiply = multiply, .screen = screen, .standardize = standardize, .correlate = correlate,    \
    .sum_partners = sum_partners
