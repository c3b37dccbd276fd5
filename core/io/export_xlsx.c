#include <errno.h>
#include <string.h>
#include <xlsxwriter.h>

#include "core/io/export.h"

enum { WORKSHEET_ROWS = 1048576, CELL_CHARACTERS = 32767, TITLE_CHARACTERS = 24, WIDTH = 14 };

typedef struct {
    lxw_workbook *workbook;
    lxw_format *heading, *text;
    const char *title;
    const Column *columns;
    size_t column_count;
    lxw_worksheet *worksheet;
    size_t worksheet_count, next_row;
} Writer;

static bool succeeded(lxw_error status, GError **error) {
    if (status == LXW_NO_ERROR)
        return true;
    if (errno == ENOSPC || errno == EDQUOT || errno == EFBIG || errno == ENOMEM)
        return fail_errno(error, "write the workbook");
    return fail(error, ERROR_INTERNAL, "Could not write the workbook: %s", lxw_strerror(status));
}

/* The text format keeps SEPT2 and =A1 as they are even when someone edits the cell. */
static lxw_error write_text(Writer *writer, size_t column, const char *text, lxw_format *format) {
    g_autofree char *shortened = nullptr;
    if (strlen(text) > CELL_CHARACTERS && g_utf8_strlen(text, -1) > CELL_CHARACTERS) {
        g_autofree char *start = g_utf8_substring(text, 0, CELL_CHARACTERS - 1);
        text = shortened = g_strconcat(start, "…", nullptr);
    }
    return worksheet_write_string(writer->worksheet, writer->next_row, column, text, format);
}

static lxw_error write_cell(Writer *writer, size_t column, Cell cell) {
    if (column_is_text(&writer->columns[column]))
        return cell.text ? write_text(writer, column, cell.text, writer->text) : LXW_NO_ERROR;
    if (isnan(cell.number))
        return LXW_NO_ERROR;
    if (isinf(cell.number))
        return write_text(writer, column, cell.number > 0 ? "Inf" : "-Inf", writer->text);
    return worksheet_write_number(writer->worksheet, writer->next_row, column, cell.number,
                                  nullptr);
}

static lxw_error begin_worksheet(Writer *writer) {
    g_autofree char *title = g_strndup(*writer->title ? writer->title : "table", TITLE_CHARACTERS);
    g_strcanon(title, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS " -", '_');
    g_autofree char *name = ++writer->worksheet_count == 1
                                ? g_strdup(title)
                                : g_strdup_printf("%s %zu", title, writer->worksheet_count);
    writer->worksheet = workbook_add_worksheet(writer->workbook, name);
    if (!writer->worksheet)
        return LXW_ERROR_CREATING_TMPFILE;
    worksheet_freeze_panes(writer->worksheet, 1, 0);
    lxw_error status = worksheet_set_column(writer->worksheet, 0, MAX(writer->column_count, 1) - 1,
                                            WIDTH, nullptr);
    writer->next_row = 0;
    for (size_t c = 0; c < writer->column_count && !status; c++)
        status = write_text(writer, c, writer->columns[c].name, writer->heading);
    writer->next_row = 1;
    return status;
}

static lxw_error write_row(Writer *writer, const Cell *cells) {
    lxw_error status = writer->next_row == WORKSHEET_ROWS ? begin_worksheet(writer) : LXW_NO_ERROR;
    for (size_t c = 0; c < writer->column_count && !status; c++)
        status = write_cell(writer, c, cells[c]);
    writer->next_row++;
    return status;
}

bool export_workbook(const char *path, const char *title, const Column *columns,
                     size_t column_count, RowSource next, void *source, GError **error) {
    g_autofree char *folder = g_path_get_dirname(path);
    lxw_workbook_options options = {.constant_memory = LXW_TRUE, .tmpdir = folder};
    errno = 0;
    Writer writer = {workbook_new_opt(path, &options), .title = title, .columns = columns,
                     .column_count = column_count};
    if (!writer.workbook)
        return succeeded(LXW_ERROR_MEMORY_MALLOC_FAILED, error);
    writer.heading = workbook_add_format(writer.workbook);
    writer.text = workbook_add_format(writer.workbook);
    format_set_bold(writer.heading);
    format_set_num_format(writer.text, "@");

    g_autoptr(GError) failure = nullptr;
    lxw_error status = begin_worksheet(&writer);
    for (const Cell *cells; !status && (cells = next(source, &failure));)
        status = write_row(&writer, cells);
    if (status || failure) {
        lxw_workbook_free(writer.workbook);
        if (failure)
            g_propagate_error(error, g_steal_pointer(&failure));
        return status && succeeded(status, error);
    }
    return succeeded(workbook_close(writer.workbook), error);
}
