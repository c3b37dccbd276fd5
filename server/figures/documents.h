/* The parts that the figures' replies share. Each gives a new reference. */
#pragma once

#include "server/figures/tested.h"

/* {"unit", "stages"} */
json_t *figure_document(const Tested *tested);
/* The same with "samples", and with "genes", which it takes. */
json_t *values_document(const Tested *tested, json_t *genes);
/* {"gene", "symbol"} and one more member, whose value it takes. */
json_t *gene_document(const Gene *gene, const char *name, json_t *value);
