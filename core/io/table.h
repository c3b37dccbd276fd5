/* The one table reader under every format: it streams a file's lines, whatever their endings,
 * finds the separator, and enforces the limits on size.
 *
 * Here and in the rest of core/io's inner headers, `error` is never nullptr: a function that also
 * returns false or nullptr at the end of the file tells the two apart by *error. */
#pragma once

#include "core/io/row.h"
#include "core/io/source.h"

typedef struct {
    const char *name;
    ReadOptions options; /* with every limit set */
    Report *report;
    char separator;
    bool single_lines; /* no cell spans lines, so a stray quote is only a character */

    Source *source;
    char *buffer; /* its text ends at `end`, with a NUL */
    size_t capacity, next, end;
    size_t pinned; /* the text from here on stays for a second reading; or G_MAXSIZE */
    size_t lines_read, held_bytes;
    bool drained;
} Table;

/* Fails for a file that is empty or is no text. */
Table *table_open(InputFile file, const ReadOptions *options, Report *report, GError **error);
void table_free(Table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_free)

/* Whether the next line starts so, after any spaces or quote, in any case. */
bool table_starts_with(const Table *table, const char *prefix);
bool is_geo_series(const Table *table);
bool is_geo_soft(const Table *table);

typedef struct {
    const char *text; /* without a NUL; valid until the next call */
    size_t length, number;
} Line;

/* These two pass over lines whose cells are all empty. The caller frees the row, whose size counts
 * as held. */
bool table_next_line(Table *table, Line *line, GError **error);
Row *table_next_row(Table *table, GError **error);
/* All the rows that are left. */
GPtrArray *table_rest(Table *table, GError **error);

/* Enough of the coming rows to tell the table's layout, which stay unread. */
GPtrArray *table_preview(Table *table, GError **error);
/* Reads on until the line of that number has passed. */
bool table_skip_through(Table *table, size_t line, GError **error);

/* Counts text that stays in memory against MOST_HELD_BYTES. */
bool table_hold(Table *table, size_t bytes, GError **error);

/* "line", or in a workbook "row". */
const char *table_line_word(const Table *table);
/* Fails with the file's name and the line before the message. */
bool table_fail(const Table *table, size_t line, GError **error, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
bool table_fail_ragged(const Table *table, size_t line, const char *row_name, size_t cells,
                       size_t expected, GError **error);
bool table_fail_limit(const Table *table, size_t limit, const char *things, GError **error);
/* Fails unless the text, or each cell, is UTF-8. */
bool table_check_text(const Table *table, size_t line, const char *text, GError **error);
bool table_check_row(const Table *table, const Row *row, GError **error);
bool table_check_rows(const Table *table, const GPtrArray *rows, GError **error);

/* For core/io's public functions, whose `error` may be nullptr: takes the failure, and lays it at
 * the door of the file's field. */
bool pass_on_failure(InputFile file, GError *failure, GError **error);
