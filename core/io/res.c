/* GenePattern's RES: a header, a line of descriptions, the number of rows, and then rows in which
 * a call (A, M or P) follows each value. */
#include "core/base/text.h"
#include "core/io/formats.h"

enum { DESCRIPTION, ACCESSION, FIRST_SAMPLE };

/* The row that holds only the number of rows; the descriptions before it may be an empty line. */
static const Row *count_row(const GPtrArray *rows, size_t *count) {
    for (size_t r = 1; r < MIN(rows->len, 3); r++)
        if (row_at(rows, r)->extent == 1 && cell_to_count(row_at(rows, r)->cells[0], count))
            return row_at(rows, r);
    return nullptr;
}

bool is_res(Table *table, GError **error) {
    size_t count;
    g_autoptr(GPtrArray) rows =
        table_starts_with(table, "Description") ? table_preview(table, error) : nullptr;
    return rows && count_row(rows, &count) &&
           text_matches(row_cell(row_at(rows, 0), ACCESSION), "Accession");
}

bool read_res(Table *table, Task task, Study *study, GError **error) {
    g_autoptr(GPtrArray) rows = table_preview(table, error);
    size_t count = 0;
    if (!rows || !table_skip_through(table, count_row(rows, &count)->line, error))
        return false;
    Row *header = g_ptr_array_steal_index(rows, 0);
    if (header->extent % 2 == 1)
        header->extent++; /* the last call has no name */
    g_autoptr(Layout) layout = layout_new(header, false);
    for (size_t c = 0; c < layout->column_count; c++)
        layout->roles[c] = c < FIRST_SAMPLE ? ROLE_ANNOTATION
                           : c % 2 == 0     ? ROLE_VALUE
                                            : ROLE_UNUSED;
    layout->id = ACCESSION;
    layout->stated_rows = count;
    return read_values(table, layout, task, study, error);
}
