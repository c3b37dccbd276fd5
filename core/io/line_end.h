/* Finds where a line of a table ends. Line breaks inside a quoted cell do not end it. */
#pragma once

#include <stddef.h>

typedef struct {
    const char *end; /* at a line break, or at a NUL */
    size_t inner_breaks;
    bool unclosed; /* a quote opens a cell that does not end as it should */
} LineEnd;

LineEnd find_line_end(const char *line, char separator, bool cells_span_lines);
