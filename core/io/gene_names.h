/* Makes the names of a matrix's rows safe to rely on. */
#pragma once

#include "core/base/report.h"
#include "core/data/matrix.h"

/* Gives each row its unique name. An id that stands for no one gene (a date, NA, nothing) is made
 * unique too, and such a symbol is dropped, so that those rows are never averaged together. */
void name_genes(Matrix *matrix, Report *report);

/* Takes symbols from ids that hold one, such as TP53|7157, where the rows have none. */
void find_symbols_in_ids(Matrix *matrix);

/* `base`, or `base~2`, `base~3`: the first that `used` does not hold, which then does. `used` comes
 * from unique_names_new. The name lives as long as `used`. */
GHashTable *unique_names_new(void);
const char *unique_name(GHashTable *used, const char *base);
