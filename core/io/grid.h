/* Reads the rows of a table of values, on all of a task's threads. */
#pragma once

#include "core/io/layout.h"

/* The matrix has the table's rows as its genes and the columns of values as its samples, whatever
 * they really are. `labels` gets the cells of the ROLE_LABEL columns, row after row; they live as
 * long as the matrix. */
Matrix *grid_read(Table *table, const Layout *layout, Task task, GPtrArray *labels, GError **error);
