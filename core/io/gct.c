/* The Broad Institute's GCT 1.2 and 1.3: a version, the sizes, a header, and in 1.3 rows that
 * describe the samples. */
#include <string.h>

#include "core/io/formats.h"

enum { ROWS, SAMPLES, ROW_FIELDS, SAMPLE_FIELDS, SIZE_COUNT };

bool is_gct(const Table *table) {
    return table_starts_with(table, "#1.2") || table_starts_with(table, "#1.3");
}

static bool read_sizes(Table *table, size_t sizes[SIZE_COUNT], GError **error) {
    g_autoptr(Row) version = table_next_row(table, error);
    g_autoptr(Row) row = version ? table_next_row(table, error) : nullptr;
    if (*error)
        return false;
    g_autoptr(GString) joined = g_string_new(nullptr);
    for (size_t c = 0; row && c < row->extent; c++)
        g_string_append_printf(joined, "%s ", row->cells[c]);
    g_autoptr(Row) numbers = row_new(joined->str, joined->len, 0, ' ');
    bool valid = numbers->extent == 2 || numbers->extent == SIZE_COUNT;
    for (size_t i = 0; valid && i < numbers->extent; i++)
        valid = cell_to_count(numbers->cells[i], &sizes[i]);
    return valid || table_fail(table, row ? row->line : 2, error,
                               "a GCT file gives its numbers of rows and samples here. Add them, "
                               "or remove the first line.");
}

static bool read_sample_fields(Table *table, Layout *layout, size_t count, GError **error) {
    for (size_t i = 0; i < count; i++) {
        Row *row = table_next_row(table, error);
        if (!row)
            return !*error;
        g_ptr_array_add(layout->label_rows, row);
        if (row->count < layout->column_count && !source_is_workbook(table->source))
            return table_fail_ragged(table, row->line, row->cells[0], row->count,
                                     layout->column_count, error);
        for (size_t c = 1; c < row->count; c++)
            if (strcmp(row->cells[c], "-666") == 0) /* the Connectivity Map's missing value */
                row->cells[c][0] = '\0';
        if (!table_check_row(table, row, error))
            return false;
    }
    return true;
}

bool read_gct(Table *table, Task task, Study *study, GError **error) {
    size_t sizes[SIZE_COUNT] = {[ROW_FIELDS] = 1};
    Row *header = read_sizes(table, sizes, error) ? table_next_row(table, error) : nullptr;
    if (!header)
        return !*error &&
               fail(error, ERROR_INVALID, "%s is cut off before its header.", table->name);
    g_autoptr(Layout) layout = layout_new(header, false);
    size_t first_sample = 1 + sizes[ROW_FIELDS];
    if (layout->column_count != first_sample + sizes[SAMPLES])
        return table_fail(table, header->line, error,
                          "the header has %zu columns, but the line above promises %zu samples "
                          "after %zu columns of names. Correct whichever is wrong.",
                          layout->column_count, sizes[SAMPLES], first_sample);
    for (size_t c = 0; c < layout->column_count; c++)
        layout->roles[c] = c < first_sample ? ROLE_ANNOTATION : ROLE_VALUE;
    if (strcmp(header->cells[0], "id") != 0 || strcmp(row_cell(header, 1), "Name") != 0)
        layout->id = 0;
    layout->stated_rows = sizes[ROWS];
    return read_sample_fields(table, layout, sizes[SAMPLE_FIELDS], error) &&
           read_values(table, layout, task, study, error);
}
