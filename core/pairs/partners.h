#pragma once

#include "core/pairs/data.h"

/* For each gene, sums of Fisher's z over all its partners in the observed labelling. The caller
 * frees the array. */
PartnerSums *sum_partners_of_all(const PairData *data, Task task, GError **error);
/* Fills in the `sums` of the genes in some panels. */
bool sum_partners_of_panels(const PairData *data, size_t first, size_t end, PartnerSums *sums,
                            Task task, GError **error);
