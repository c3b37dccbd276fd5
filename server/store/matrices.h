/* The genes and values of stored data sets. */
#pragma once

#include "core/data/matrix.h"
#include "server/json.h"
#include "server/store/store.h"

/* All genes of the given samples, in the given order; nullptr stands for all samples. */
Matrix *matrices_load(Store *store, const char *dataset, const size_t *columns, size_t count,
                      Task task, GError **error);
/* The number of genes; 0 with an error. */
size_t matrices_gene_count(Store *store, const char *dataset, GError **error);

/* {"gene", "symbol", "samples", "values"} of the row with this name; else of the only row with this
 * id or symbol. */
json_t *matrices_gene(Store *store, const char *dataset, const char *gene, GError **error);
/* A list of {"gene", "symbol", "values"}, with the first `sample_limit` values of each. `search`
 * may be nullptr. */
json_t *matrices_genes(Store *store, const char *dataset, const char *search, size_t sample_limit,
                       Page page, GError **error);
