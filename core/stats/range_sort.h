#pragma once

#include "core/stats/ranks.h"

/* Puts at the places from `from` up to `to` what a full sort by value, then by index, would put
 * there. No value is NAN. */
void sort_range(Ranked *items, size_t count, size_t from, size_t to);
