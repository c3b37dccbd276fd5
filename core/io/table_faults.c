/* What the readers of every format say when a table is at fault. */
#include "core/base/text.h"
#include "core/io/table.h"

const char *table_line_word(const Table *table) {
    return source_is_workbook(table->source) ? "row" : "line";
}

bool table_fail(const Table *table, size_t line, GError **error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return fail(error, ERROR_INVALID, "%s, %s %zu: %s", table->name, table_line_word(table), line,
                message);
}

bool table_fail_ragged(const Table *table, size_t line, const char *row_name, size_t cells,
                       size_t expected, GError **error) {
    const char *remedy =
        cells < expected ? "Write NA for a missing value; if this is the last line, the file may "
                           "be cut off"
        : table->separator == ',' ? "Put quotes around any cell that holds a comma, and write "
                                    "numbers with a decimal point"
        : table->separator == ' ' ? "Put quotes around any cell that holds a space, or save the "
                                    "file with tabs"
                                  : "Remove the extra cells, or name their columns";
    return table_fail(table, line, error,
                      "the row \"%.60s\" has %zu cell%s, but the header has %zu columns. %s.",
                      row_name, cells, plural(cells), expected, remedy);
}

bool table_fail_limit(const Table *table, size_t limit, const char *things, GError **error) {
    return fail(error, ERROR_TOO_LARGE,
                "%s has more than the limit of %zu %s. Upload a part of it.", table->name, limit,
                things);
}

bool table_check_text(const Table *table, size_t line, const char *text, GError **error) {
    if (g_utf8_validate(text, -1, nullptr))
        return true;
    table_fail(table, line, error,
               "\"%.60s\" is not UTF-8 text. Save the file as UTF-8, or set `encoding` to the one "
               "it has, such as windows-1252.",
               text);
    return blame_field(error, "encoding");
}

bool table_check_row(const Table *table, const Row *row, GError **error) {
    for (size_t c = 0; c < row->extent; c++)
        if (!table_check_text(table, row->line, row_cell(row, c), error))
            return false;
    return true;
}

bool table_check_rows(const Table *table, const GPtrArray *rows, GError **error) {
    for (size_t r = 0; r < rows->len; r++)
        if (!table_check_row(table, row_at(rows, r), error))
            return false;
    return true;
}

bool table_hold(Table *table, size_t bytes, GError **error) {
    table->held_bytes += bytes;
    return table->held_bytes <= MOST_HELD_BYTES ||
           table_fail_limit(table, MOST_HELD_BYTES, "bytes of names and labels", error);
}

bool pass_on_failure(InputFile file, GError *failure, GError **error) {
    g_propagate_error(error, failure);
    return blame_field(error, file.field);
}
