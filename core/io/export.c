#include "core/io/export.h"

#include <string.h>

#include "core/base/text.h"

#define SEPARATORS "\"\r\n\t,;"

/* A text that looks guarded already is guarded again, so that the guard can be undone. */
static bool could_run_as_formula(const char *text) {
    text += strspn(text, " '");
    return *text && strchr("=+-@\t\r\n", *text);
}

/* A spreadsheet may split a line at another separator than ours, and then pays no heed to our
 * quotes. So whatever follows any separator is guarded like the start of a cell. */
static void append_text(GString *out, ExportFormat format, const char *text, bool guarded) {
    bool quoted = strpbrk(text, format == EXPORT_CSV ? SEPARATORS : "\"\r\n\t");
    if (quoted)
        g_string_append_c(out, '"');
    while (*text) {
        if (guarded && could_run_as_formula(text))
            g_string_append_c(out, '\'');
        size_t length = strcspn(text, SEPARATORS);
        length += text[length] != '\0';
        g_string_append_len(out, text, (gssize)length);
        if (text[length - 1] == '"')
            g_string_append_c(out, '"');
        text += length;
    }
    if (quoted)
        g_string_append_c(out, '"');
}

static void append_cell(GString *out, ExportFormat format, const Column *column, Cell cell) {
    char number[NUMBER_TEXT_SIZE];
    if (column_is_text(column)) {
        if (cell.text)
            append_text(out, format, cell.text, column->type != COLUMN_PROFILE);
    } else if (isinf(cell.number)) {
        g_string_append(out, cell.number > 0 ? "Inf" : "-Inf");
    } else if (!isnan(cell.number)) {
        g_string_append_len(out, number, (gssize)format_number(cell.number, number));
    }
}

static char separator(ExportFormat format) {
    return format == EXPORT_CSV ? ',' : '\t';
}

void export_header(GString *out, ExportFormat format, const Column *columns, size_t column_count) {
    for (size_t c = 0; c < column_count; c++) {
        if (c > 0)
            g_string_append_c(out, separator(format));
        append_text(out, format, columns[c].name, true);
    }
    g_string_append_c(out, '\n');
}

void export_row(GString *out, ExportFormat format, const Column *columns, size_t column_count,
                const Cell *cells) {
    for (size_t c = 0; c < column_count; c++) {
        if (c > 0)
            g_string_append_c(out, separator(format));
        append_cell(out, format, &columns[c], cells[c]);
    }
    g_string_append_c(out, '\n');
}

static void remove_guards(GString *text) {
    for (size_t at = 0; at < text->len; at += strcspn(text->str + at, SEPARATORS) + 1)
        if (text->str[at] == '\'' && could_run_as_formula(text->str + at))
            g_string_erase(text, (gssize)at, 1);
}

const char *export_read_cell(const char *at, const char *end, GString *text) {
    g_string_truncate(text, 0);
    const char *start = at;
    for (bool quoted = false; at < end && (quoted || (*at != '\t' && *at != '\n')); at++) {
        quoted ^= *at == '"';
        /* The second of two quotes opens the quotation again. */
        if (*at != '"' || (quoted && at > start))
            g_string_append_c(text, *at);
    }
    remove_guards(text);
    return at;
}
