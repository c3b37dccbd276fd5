#include "core/io/export.h"

#include <string.h>

#include "core/base/memory.h"
#include "core/base/text.h"

#define SEPARATORS "\"\r\n\t,;"

enum { PART_ROWS = 256, ROWS_AHEAD = 4 };

/* A text that looks guarded already is guarded again, so that the guard can be undone. */
static bool could_run_as_formula(const char *text) {
    text += strspn(text, " '");
    return *text && strchr("=+-@\t\r\n", *text);
}

/* A spreadsheet may split a line at another separator than ours, and then pays no heed to our
 * quotes. So whatever follows any separator is guarded like the start of a cell. */
static char *write_any_text(char *at, ExportFormat format, const char *text, bool guarded) {
    bool quoted = strpbrk(text, format == EXPORT_CSV ? SEPARATORS : "\"\r\n\t");
    if (quoted)
        *at++ = '"';
    while (*text) {
        if (guarded && could_run_as_formula(text))
            *at++ = '\'';
        size_t length = strcspn(text, SEPARATORS);
        length += text[length] != '\0';
        at = mempcpy(at, text, length);
        if (text[length - 1] == '"')
            *at++ = '"';
        text += length;
    }
    if (quoted)
        *at++ = '"';
    return at;
}

/* Nearly every text is a plain word. All separators but the semicolon come before the hyphen. */
static char *write_text(char *at, ExportFormat format, const char *text, bool guarded) {
    size_t length = 0;
    for (; text[length] >= '-' && text[length] != ';'; length++)
        at[length] = text[length];
    return !text[length] && g_ascii_isalnum(*text) ? at + length
                                                   : write_any_text(at, format, text, guarded);
}

static char *write_cell(char *at, ExportFormat format, const Column *column, Cell cell) {
    if (column_is_text(column))
        return cell.text ? write_text(at, format, cell.text, column->type != COLUMN_PROFILE) : at;
    if (isinf(cell.number))
        return stpcpy(at, cell.number > 0 ? "Inf" : "-Inf");
    return isnan(cell.number) ? at : at + format_number(cell.number, at);
}

/* A character may be doubled and followed by a guard. */
static size_t most_bytes(const Column *columns, size_t column_count, const Cell *cells) {
    size_t bytes = column_count * NUMBER_TEXT_SIZE;
    for (size_t c = 0; c < column_count; c++)
        if (column_is_text(&columns[c]) && cells[c].text)
            bytes += 3 * strlen(cells[c].text);
    return bytes;
}

void export_row(GString *out, ExportFormat format, const Column *columns, size_t column_count,
                const Cell *cells) {
    size_t start = out->len;
    char *at =
        g_string_set_size(out, start + most_bytes(columns, column_count, cells))->str + start;
    for (size_t c = 0; c < column_count; c++) {
        at = write_cell(at, format, &columns[c], cells[c]);
        *at++ = c + 1 == column_count ? '\n' : format == EXPORT_CSV ? ',' : '\t';
    }
    g_string_truncate(out, at - out->str);
}

void export_header(GString *out, ExportFormat format, const Column *columns, size_t column_count) {
    g_autofree Column *texts = g_new(Column, column_count);
    g_autofree Cell *names = g_new(Cell, column_count);
    for (size_t c = 0; c < column_count; c++) {
        texts[c] = (Column){.type = COLUMN_TEXT};
        names[c] = text_cell(columns[c].name);
    }
    export_row(out, format, texts, column_count, names);
}

typedef struct {
    ExportFormat format;
    const Column *columns;
    Rows rows;
    GString **parts;
} Export;

static void export_part(void *context, size_t part, [[maybe_unused]] int worker) {
    const Export *export = context;
    Rows rows = export->rows;
    GString *out = export->parts[part] = g_string_sized_new(PART_ROWS * rows.width * 16);
    for (size_t r = part * PART_ROWS; r < MIN((part + 1) * PART_ROWS, rows.count); r++) {
        prefetch(rows.cells[MIN(r + ROWS_AHEAD, rows.count - 1)], rows.width * sizeof(Cell));
        export_row(out, export->format, export->columns, rows.width, rows.cells[r]);
    }
}

bool export_rows(GString *out, ExportFormat format, const Column *columns, Rows rows, Task task,
                 GError **error) {
    size_t count = (rows.count + PART_ROWS - 1) / PART_ROWS;
    g_autofree GString **parts = g_new0(GString *, count);
    bool done =
        parallel_for(task, count, export_part, &(Export){format, columns, rows, parts}, error);
    for (size_t part = 0; part < count; part++) {
        g_autoptr(GString) text = parts[part];
        if (done)
            g_string_append_len(out, text->str, (gssize)text->len);
    }
    return done;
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
