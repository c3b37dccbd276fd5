/* All of a kernel's logic. The file that includes this has included kernel_vectors.h, and supplies:
 *
 *   Sums            what `accumulate` keeps, one for each column: Words or Halves
 *   LANE_SAMPLES    how many rounded values a lane of Sums holds
 *   LIMIT           the largest size of a rounded value
 *   OFFSET          what makes a column's bytes unsigned; 0 where they need not be
 *   BLOCK_ROWS      how many rows of Sums, two vectors each, fit in the registers
 *   accumulate      adds the products of each lane's values in the columns and in the row
 *   for Floats      lower, higher, multiply_add (fused or not), positive_lanes (a bit for each)
 *   for Shorts      lower_shorts, higher_shorts, short_magnitude, any_lane, scaled (a b / 2^15,
 *                   rounded), and excess_over (a - b, at least 0, where neither is negative) */
#pragma once

#include "core/pairs/kernel_exact.h"
#include "core/pairs/kernel_floats.h"
#include "core/pairs/kernel_products.h"
#include "core/pairs/kernel_screens.h"

#define ALL_BUT_BYTES                                                                              \
    .floats = {.most_samples = FLOAT_PART_SAMPLES,                                                 \
               .packed_rows = float_rows,                                                          \
               .pack = pack_floats,                                                                \
               .place = place_floats,                                                              \
               .multiply = multiply_floats},                                                       \
    .deposit = deposit, .screen = screen, .standardize = standardize, .correlate = correlate,      \
    .sum_partners = sum_partners
#define KERNEL_FUNCTIONS                                                                           \
    .is_supported = is_supported,                                                                  \
    .bytes = {PART_SAMPLES, WIDE_SUMS, packed_rows, pack, place, multiply}, ALL_BUT_BYTES
