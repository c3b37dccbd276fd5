/* From a query to a selection of a result table's rows. */
#pragma once

#include "server/methods/parameters.h"
#include "server/store/results.h"

/* The query parameters that a table takes: sort, gene, search, a text column's name, and min_ and
 * max_ before a numeric one's. */
typedef struct {
    GArray *parameters; /* of Parameter, ending with a zeroed one */
    GStringChunk *names;
} TableParameters;

TableParameters table_parameters(const ResultTable *table);
void table_parameters_clear(TableParameters *parameters);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TableParameters, table_parameters_clear)

/* Checks the plain `texts` of a query against the table's parameters and the route's `own`, and
 * returns them checked. `job` is the job's document; the selection borrows from it and from the
 * result. */
json_t *selection_read(const json_t *job, const ResultTable *table, const Parameter *const *own,
                       const json_t *texts, Selection *selection, GError **error);
