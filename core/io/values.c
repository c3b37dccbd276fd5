/* Makes a study of the rows below a header, whatever the format and whichever way they lie. */
#include "core/io/formats.h"
#include "core/io/grid.h"
#include "core/io/labels.h"

static Matrix *transposed(const Matrix *rows, bool rows_are_named, GError **error) {
    enum { TILE = 16 };
    Matrix *matrix = matrix_new(rows->sample_count, rows->gene_count, error);
    if (!matrix)
        return nullptr;
    for (size_t g = 0; g < matrix->gene_count; g++)
        matrix->genes[g].id = matrix_text(matrix, rows->samples[g]);
    for (size_t s = 0; s < matrix->sample_count; s++) {
        g_autofree char *numbered = g_strdup_printf("sample_%zu", s + 1);
        matrix->samples[s] = matrix_text(matrix, rows_are_named ? rows->genes[s].id : numbered);
    }
    for (size_t first = 0; first < matrix->sample_count; first += TILE)
        for (size_t g = 0; g < matrix->gene_count; g++)
            for (size_t s = first; s < MIN(first + TILE, matrix->sample_count); s++)
                matrix_row(matrix, g)[s] = matrix_row(rows, s)[g];
    return matrix;
}

static bool read_turned(Table *table, const Layout *layout, Task task, Study *study,
                        GError **error) {
    g_autoptr(GPtrArray) labels = g_ptr_array_new();
    g_autoptr(Matrix) rows = grid_read(table, layout, task, labels, error);
    if (!rows || !(study->matrix = transposed(rows, layout->id != NO_COLUMN, error)))
        return false;
    if (layout->id == NO_COLUMN)
        report_note(table->report,
                    "%s does not name its samples: they are sample_1, sample_2 and "
                    "so on, in the order of its rows.",
                    table->name);
    Sheet *sheet = study->sheet = sheet_new(study->matrix->samples, study->matrix->sample_count);
    size_t label_count = labels->len / sheet->sample_count;
    for (size_t c = 0, label = 0; c < layout->column_count; c++) {
        if (layout->roles[c] != ROLE_LABEL)
            continue;
        SheetColumn *column = add_label_column(table, sheet, layout_name(layout, c), error);
        if (!column)
            return false;
        for (size_t s = 0; s < sheet->sample_count; s++)
            set_label(sheet, column, s, labels->pdata[s * label_count + label]);
        label++;
    }
    return true;
}

bool read_values(Table *table, Layout *layout, Task task, Study *study, GError **error) {
    if (!layout_settle(layout, table, error))
        return false;
    if (layout->samples_in_rows)
        return read_turned(table, layout, task, study, error);
    if (!(study->matrix = grid_read(table, layout, task, nullptr, error)))
        return false;
    Sheet *sheet = study->sheet = sheet_new(study->matrix->samples, study->matrix->sample_count);
    for (size_t r = 0; r < layout->label_rows->len; r++) {
        const Row *row = row_at(layout->label_rows, r);
        SheetColumn *column = add_label_column(table, sheet, row->cells[0], error);
        if (!column)
            return false;
        for (size_t c = 0, s = 0; c < layout->column_count; c++)
            if (layout->roles[c] == ROLE_VALUE)
                set_label(sheet, column, s++, row_cell(row, c));
    }
    return true;
}
