/* One line of a table, cut into cells. */
#pragma once

#include <glib.h>

/* Where the cell that opens with the quote at `open` ends: at its closing quote; at the text's
 * final NUL if it never closes; nullptr if the quote is just a character, as in `"Big" study`. */
const char *closing_quote(const char *open, char separator);

/* Cuts the cell at *cursor out of a line, in place, without its quotes and outer spaces. Moves
 * *cursor to the next cell, or to nullptr after the last. A run of spaces is one separator. */
char *cut_cell(char **cursor, char separator);

/* Starts with #, and is not a spreadsheet's error such as #N/A. */
bool is_comment(const char *text);

typedef struct {
    size_t line;
    size_t count;  /* of cells */
    size_t extent; /* up to the last cell that is not empty */
    size_t filled; /* cells that are not empty */
    char **cells;
    char text[];
} Row;

Row *row_new(const char *text, size_t length, size_t line, char separator);
void row_free(Row *row);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Row, row_free)

/* "" past the row's end. */
static inline const char *row_cell(const Row *row, size_t column) {
    return column < row->count ? row->cells[column] : "";
}

/* An empty array of Row *, which owns them. */
GPtrArray *rows_new(void);

static inline Row *row_at(const GPtrArray *rows, size_t index) {
    return rows->pdata[index];
}

/* The rows that are not comments, in an array that does not own them. */
GPtrArray *rows_without_comments(const GPtrArray *rows);

/* The row before `row` in `rows`, if that is a comment. */
Row *comment_above(const GPtrArray *rows, const Row *row);
/* Takes the # off a header that was written as a comment. */
void row_uncomment(Row *row);

/* Whether `column` counts 0, 1, 2 or 1, 2, 3 down the rows from `first` on. */
bool rows_are_numbered(const GPtrArray *rows, size_t first, size_t column);

/* A cell that holds a whole number and nothing else. */
bool cell_to_count(const char *text, size_t *count);
