/* The layout of a table of values: what each column is. A format's reader makes it from the header
 * and fixes the roles that it knows; layout_settle finds the others. */
#pragma once

#include "core/io/notation.h"

typedef enum {
    ROLE_OPEN,
    ROLE_VALUE,
    ROLE_ANNOTATION, /* about the gene; not kept, unless it is the id or the symbol */
    ROLE_LABEL,      /* about the sample, where samples are in rows */
    ROLE_UNUSED,     /* what the format has beside a value, such as its call */
    ROLE_EMPTY,      /* has no name, and must hold nothing */
} Role;

constexpr size_t NO_COLUMN = SIZE_MAX;

typedef struct {
    Row *header;
    bool header_is_short;  /* it has no cell above the rows' names */
    GPtrArray *label_rows; /* of Row: further header rows, which say something about each column */
    bool samples_in_rows;
    const char *last_line; /* how the line that must end the table starts, or nullptr */
    size_t stated_rows;    /* how many rows the file says it has, or 0 */

    size_t column_count;
    size_t least_cells; /* a row with fewer is ragged */
    Role *roles;
    size_t id, spare_id, symbol; /* columns; the spare stands in for an empty id */
    Notation notation;
} Layout;

/* Takes the header. */
Layout *layout_new(Row *header, bool header_is_short);
void layout_free(Layout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Layout, layout_free)

const char *layout_name(const Layout *layout, size_t column);

/* Finds the header of a table that nothing but its content describes, and reads past it. */
Layout *layout_find(Table *table, GError **error);

/* Settles the open roles from the rows that come next. */
bool layout_settle(Layout *layout, Table *table, GError **error);

/* How many of a column's cells are numbers and how many are text; the rest are missing. */
typedef struct {
    size_t numbers, texts;
} Tally;

Tally tally_column(const GPtrArray *rows, size_t first_row, size_t column);

/* Fails where the names of the columns are those of genes, or the rows' those of samples. */
bool layout_check_orientation(const Layout *layout, const Table *table, const GPtrArray *rows,
                              GError **error);
bool fail_orientation(const char *name, const char *evidence, GError **error);
