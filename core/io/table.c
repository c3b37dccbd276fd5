#include "core/io/table.h"

#include <string.h>

#include "core/io/line_end.h"
#include "core/io/separator.h"

enum {
    PREVIEW_ROWS = 200,
    PREVIEW_BYTES = 1 << 18,
    FEWEST_PREVIEW_ROWS = 12,
    MOST_PREVIEW_BYTES = 1 << 24,
    MOST_PREVIEW_COMMENTS = 100000,
    SPARE_LINES = 1 << 21, /* empty lines and comments, beyond two lines to each row */
};

/* Reads at least as much again as is waiting, so that rescanning a long line stays linear. */
static bool refill(Table *table, GError **error) {
    size_t dropped = MIN(table->next, table->pinned);
    if (dropped > 0)
        memmove(table->buffer, table->buffer + dropped, table->end - dropped);
    table->next -= dropped;
    table->end -= dropped;
    if (table->pinned != G_MAXSIZE)
        table->pinned -= dropped;
    size_t goal = table->end + MAX(table->end - table->next, 1);
    if (goal + SOURCE_PIECE >= table->capacity) {
        char *larger = g_try_realloc(table->buffer, 2 * goal + SOURCE_PIECE);
        if (!larger) {
            fail_errno(error, "hold a line of the file");
            return false;
        }
        table->buffer = larger;
        table->capacity = 2 * goal + SOURCE_PIECE;
    }
    while (table->end < goal && !table->drained) {
        size_t length = 0;
        if (!source_read(table->source, table->buffer + table->end, &length, error))
            return false;
        table->end += length;
        table->drained = length == 0;
    }
    table->buffer[table->end] = '\0';
    return true;
}

static LineEnd coming_line(const Table *table) {
    return find_line_end(table->buffer + table->next, table->separator, !table->single_lines);
}

static bool fail_zero_byte(const Table *table, size_t line, GError **error) {
    table_fail(table, line, error,
               "a zero byte shows that this is not UTF-8 text. If it was saved as \"Unicode "
               "text\", set `encoding` to UTF-16; otherwise save the table as TSV, CSV or xlsx.");
    return blame_field(error, "encoding");
}

static bool check_line(const Table *table, LineEnd found, GError **error) {
    const char *start = table->buffer + table->next;
    size_t line = table->lines_read + 1;
    const ReadLimits *limits = &table->options.limits;
    if (!*found.end && found.end < table->buffer + table->end)
        return fail_zero_byte(table, line, error);
    if (found.unclosed)
        return table_fail(table, line, error,
                          "a cell opens with a quote (\") that is not closed on this line. Close "
                          "it or remove it.");
    if ((size_t)(found.end - start) > limits->line_bytes)
        return fail(error, ERROR_TOO_LARGE,
                    "%s, %s %zu is longer than the limit of %zu bytes. Upload fewer columns.",
                    table->name, table_line_word(table), line, limits->line_bytes);
    if (line > SPARE_LINES && (line - SPARE_LINES) / 2 > limits->rows)
        return table_fail_limit(table, limits->rows, "rows", error);
    return true;
}

static bool next_line(Table *table, Line *line, GError **error) {
    LineEnd found = coming_line(table);
    /* One more byte is needed to tell CR from CRLF. */
    while (!table->drained && found.end + 1 >= table->buffer + table->end &&
           table->end - table->next <= table->options.limits.line_bytes + 1) {
        if (!refill(table, error))
            return false;
        found = coming_line(table);
    }
    if (table->next == table->end || !check_line(table, found, error))
        return false;
    const char *start = table->buffer + table->next, *end = found.end;
    *line = (Line){start, (size_t)(end - start), table->lines_read + 1};
    table->next += line->length + (end[0] == '\r' && end[1] == '\n' ? 2 : *end != '\0');
    table->lines_read += 1 + found.inner_breaks;
    while (line->length > 0 && start[line->length - 1] == ' ')
        line->length--;
    return true;
}

static bool is_blank(const Table *table, Line line) {
    /* 0x1A ends a file from DOS. */
    const char blanks[] = {table->separator, ' ', '\t', '"', 0x1A, '\0'};
    return strspn(line.text, blanks) >= line.length;
}

static bool preview_is_full(const Table *table) {
    return table->pinned != G_MAXSIZE && table->next - table->pinned > MOST_PREVIEW_BYTES;
}

bool table_next_line(Table *table, Line *line, GError **error) {
    while (!preview_is_full(table) && next_line(table, line, error))
        if (!is_blank(table, *line))
            return true;
    return false;
}

static Row *next_row(Table *table, GError **error) {
    for (Line line = {}; table_next_line(table, &line, error);) {
        Row *row = row_new(line.text, line.length, line.number, table->separator);
        if (row->filled > 0)
            return row;
        row_free(row);
    }
    return nullptr;
}

Row *table_next_row(Table *table, GError **error) {
    g_autoptr(Row) row = next_row(table, error);
    if (!row)
        return nullptr;
    size_t text_size =
        (size_t)(row->cells[row->count - 1] - row->text) + strlen(row->cells[row->count - 1]);
    bool held = table_hold(table, sizeof(Row) + text_size + row->count * sizeof(char *), error);
    return held ? g_steal_pointer(&row) : nullptr;
}

GPtrArray *table_rest(Table *table, GError **error) {
    g_autoptr(GPtrArray) rows = rows_new();
    for (Row *row; !*error && (row = table_next_row(table, error));) {
        g_ptr_array_add(rows, row);
        if (rows->len - 1 > table->options.limits.rows)
            table_fail_limit(table, table->options.limits.rows, "rows", error);
    }
    return *error ? nullptr : g_steal_pointer(&rows);
}

static bool wants_more(const Table *table, size_t rows, size_t most_rows) {
    return rows < FEWEST_PREVIEW_ROWS ||
           (rows < most_rows && table->next - table->pinned < PREVIEW_BYTES);
}

static void go_back(Table *table, size_t lines_read) {
    table->next = table->pinned;
    table->pinned = G_MAXSIZE;
    table->lines_read = lines_read;
}

GPtrArray *table_preview(Table *table, GError **error) {
    g_autoptr(GPtrArray) rows = rows_new();
    size_t lines_read = table->lines_read, plain = 0;
    table->pinned = table->next;
    for (Row *row; wants_more(table, plain, PREVIEW_ROWS) && rows->len < MOST_PREVIEW_COMMENTS &&
                   (row = next_row(table, error));) {
        plain += !is_comment(row->cells[0]);
        g_ptr_array_add(rows, row);
    }
    go_back(table, lines_read);
    return *error ? nullptr : g_steal_pointer(&rows);
}

bool table_skip_through(Table *table, size_t line, GError **error) {
    for (Line skipped; table->lines_read < line && next_line(table, &skipped, error);) {
    }
    return !*error;
}

bool table_starts_with(const Table *table, const char *prefix) {
    const char *text = table->buffer + table->next;
    return g_ascii_strncasecmp(text + strspn(text, "\r\n \""), prefix, strlen(prefix)) == 0;
}

bool is_geo_series(const Table *table) {
    return table_starts_with(table, "!Series_") || table_starts_with(table, "!Sample_");
}

bool is_geo_soft(const Table *table) {
    return table_starts_with(table, "^");
}

static bool find_separator(Table *table, GError **error) {
    SeparatorVotes votes = {};
    table->pinned = table->next;
    for (Line line = {}; wants_more(table, votes.line_count, SEPARATOR_LINES) &&
                         table_next_line(table, &line, error);)
        if (!is_comment(line.text))
            separator_vote(&votes, line.text, line.length);
    go_back(table, 0);
    if (!source_is_workbook(table->source))
        table->separator = separator_chosen(&votes);
    if (*error || votes.line_count > 0)
        return !*error;
    return fail(error, ERROR_INVALID, "%s is empty: it holds no table.%s", table->name,
                source_is_workbook(table->source) ? " Choose another worksheet with `sheet`." : "");
}

static bool start(Table *table, GError **error) {
    if (!refill(table, error))
        return false;
    while (g_str_has_prefix(table->buffer + table->next, "\uFEFF"))
        table->next += strlen("\uFEFF");
    /* GEO's files have tabs, and no cells that span lines. */
    table->single_lines = true;
    if (is_geo_series(table) || is_geo_soft(table))
        return true;
    if (!find_separator(table, error))
        return false;
    table->single_lines = false;
    const char *encoding = table->options.encoding;
    if (encoding && *encoding && table->drained && !strpbrk(table->buffer, "\r\n\t,; "))
        return fail_field(error, "encoding",
                          "%s is no table when read as %s. `encoding` applies to every file: save "
                          "them all in the same one.",
                          table->name, encoding);
    return true;
}

static size_t or_unlimited(size_t limit) {
    return limit ? limit : G_MAXSIZE / 4;
}

Table *table_open(InputFile file, const ReadOptions *options, Report *report, GError **error) {
    g_autoptr(Table) table = g_new(Table, 1);
    *table = (Table){file.name, *options, report, '\t', .pinned = G_MAXSIZE};
    ReadLimits given = options->limits;
    table->options.limits = (ReadLimits){or_unlimited(given.unpacked_bytes),
                                         or_unlimited(given.line_bytes), or_unlimited(given.rows),
                                         or_unlimited(given.samples), or_unlimited(given.cells)};
    table->source = source_open(file, &table->options, report, error);
    return table->source && start(table, error) ? g_steal_pointer(&table) : nullptr;
}

void table_free(Table *table) {
    if (!table)
        return;
    source_free(table->source);
    g_free(table->buffer);
    g_free(table);
}
