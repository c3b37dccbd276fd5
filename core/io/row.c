#include "core/io/row.h"

#include <string.h>

const char *closing_quote(const char *open, char separator) {
    for (const char *at = open + 1;; at++) {
        at = strchrnul(at, '"');
        if (!*at)
            return at;
        const char *after = at + 1;
        while (*after == ' ' && separator != ' ')
            after++;
        if (at[1] == '"') {
            /* R writes a quote at the end of a text as \"". */
            bool ends = !at[2] || at[2] == separator || at[2] == '\n' || at[2] == '\r';
            at += !(at[-1] == '\\' && ends);
        } else if (!*after || *after == separator || *after == '\n' || *after == '\r') {
            return at;
        } else if (at[-1] != '\\') {
            return nullptr;
        }
    }
}

static size_t space_length(const char *at, const char *end) {
    static const char *const wide_spaces[] = {"\u00A0", "\u200B", "\uFEFF", "\u3000"};
    if ((unsigned char)*at < 0x80)
        return (unsigned char)*at <= ' ';
    for (size_t i = 0; i < G_N_ELEMENTS(wide_spaces); i++) {
        size_t length = strlen(wide_spaces[i]);
        if ((size_t)(end - at) >= length && memcmp(at, wide_spaces[i], length) == 0)
            return length;
    }
    return 0;
}

static char *trim(char *start, char *end) {
    for (size_t length; start < end && (length = space_length(start, end));)
        start += length;
    while (start < end) {
        char *last = g_utf8_find_prev_char(start, end);
        if (!last || space_length(last, end) != (size_t)(end - last))
            break;
        end = last;
    }
    *end = '\0';
    return start;
}

/* Returns the new end. Tabs and line breaks inside a cell become spaces. */
static char *unescape(char *start, const char *end) {
    char *to = start;
    for (const char *from = start; from < end; from++) {
        from += from + 1 < end && (((*from == '"' || *from == '\\') && from[1] == '"') ||
                                   (*from == '\r' && from[1] == '\n'));
        *to++ = (unsigned char)*from < ' ' ? ' ' : *from;
    }
    return to;
}

char *cut_cell(char **cursor, char separator) {
    char *start = *cursor;
    while (*start == ' ')
        start++;
    /* ="SEPT2" is how people keep a spreadsheet's hands off a name. */
    char *open = start + (start[0] == '=' && start[1] == '"');
    char *close = *open == '"' ? (char *)closing_quote(open, separator) : nullptr;
    bool quoted = close && *close;
    char *end = strchrnul(quoted ? close : start, separator);
    *cursor = *end ? end + 1 : nullptr;
    if (quoted)
        return trim(open + 1, unescape(open + 1, close));
    /* GEO leaves the quotes inside a quoted text as they are. */
    bool enclosed = end - start > 2 && *start == '"' && end[-1] == '"';
    return trim(start + enclosed, end - enclosed);
}

bool is_comment(const char *text) {
    static const char *const errors[] = {"#N/A",  "#NAME?", "#REF!",   "#VALUE!", "#DIV/0!",
                                         "#NUM!", "#NULL!", "#SPILL!", "#NV"};
    if (*text != '#')
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(errors); i++)
        if (g_str_has_prefix(text, errors[i]))
            return false;
    return true;
}

Row *row_new(const char *text, size_t length, size_t line, char separator) {
    Row *row = g_malloc(sizeof(Row) + length + 1);
    *row = (Row){.line = line};
    memcpy(row->text, text, length);
    row->text[length] = '\0';
    GPtrArray *cells = g_ptr_array_new();
    for (char *cursor = row->text; cursor;) {
        char *cell = cut_cell(&cursor, separator);
        g_ptr_array_add(cells, cell);
        if (*cell) {
            row->filled++;
            row->extent = cells->len;
        }
    }
    row->count = cells->len;
    row->cells = (char **)g_ptr_array_free(cells, FALSE);
    return row;
}

void row_free(Row *row) {
    if (row)
        g_free(row->cells);
    g_free(row);
}

GPtrArray *rows_new(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)row_free);
}

GPtrArray *rows_without_comments(const GPtrArray *rows) {
    GPtrArray *plain = g_ptr_array_new();
    for (size_t r = 0; r < rows->len; r++)
        if (!is_comment(row_at(rows, r)->cells[0]))
            g_ptr_array_add(plain, row_at(rows, r));
    return plain;
}

Row *comment_above(const GPtrArray *rows, const Row *row) {
    guint place = 0;
    g_ptr_array_find((GPtrArray *)rows, row, &place);
    Row *above = place > 0 ? row_at(rows, place - 1) : nullptr;
    return above && is_comment(above->cells[0]) ? above : nullptr;
}

void row_uncomment(Row *row) {
    row->cells[0] += strspn(row->cells[0], "# ");
}

bool rows_are_numbered(const GPtrArray *rows, size_t first, size_t column) {
    size_t start = 0, number;
    if (first >= rows->len || !cell_to_count(row_cell(row_at(rows, first), column), &start))
        return false;
    for (size_t r = first; r < rows->len; r++)
        if (!cell_to_count(row_cell(row_at(rows, r), column), &number) ||
            number != start + r - first)
            return false;
    return start <= 1;
}

bool cell_to_count(const char *text, size_t *count) {
    guint64 number;
    if (!g_ascii_string_to_unsigned(text, 10, 0, G_MAXINT32, &number, nullptr))
        return false;
    *count = number;
    return true;
}
