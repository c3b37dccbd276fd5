/* The table of values that ends both of GEO's formats. */
#include "core/io/formats.h"

bool read_geo_values(Table *table, const Sheet *records, const char *last_line, Task task,
                     Study *study, GError **error) {
    g_autoptr(GPtrArray) rows = table_preview(table, error);
    if (!rows)
        return false;
    if (rows->len < 2)
        return fail(error, ERROR_INVALID, "%s is cut off before its values. Download it again.",
                    table->name);
    if (row_at(rows, 1)->cells[0][0] == '!')
        return fail(error, ERROR_INVALID,
                    "%s describes its samples, but its table of values is empty, as is usual for "
                    "RNA-seq at GEO. Upload the series' count table as `matrix`, and this file as "
                    "`samples`.",
                    table->name);
    g_autoptr(Layout) layout = layout_new(g_ptr_array_steal_index(rows, 0), false);
    /* The "full" form of a data set has columns about the genes after the samples. */
    bool past_samples = false;
    for (size_t c = 1; c < layout->column_count; c++) {
        bool is_sample = g_str_has_prefix(layout_name(layout, c), "GSM");
        layout->roles[c] = is_sample ? ROLE_VALUE : past_samples ? ROLE_ANNOTATION : ROLE_OPEN;
        layout->least_cells = is_sample ? c + 1 : layout->least_cells;
        past_samples |= is_sample;
    }
    layout->id = 0;
    layout->last_line = last_line;
    if (!table_skip_through(table, layout->header->line, error) ||
        !read_values(table, layout, task, study, error))
        return false;
    sheet_free(study->sheet);
    study->sheet =
        join_records(table, records, study->matrix->samples, study->matrix->sample_count, error);
    return study->sheet;
}
