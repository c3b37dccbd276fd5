#include "core/io/line_end.h"

#include <string.h>

#include "core/io/row.h"

static bool opens_cell(const char *line, const char *quote, char separator) {
    while (quote > line && quote[-1] == ' ' && separator != ' ')
        quote--;
    return quote == line || quote[-1] == separator;
}

static size_t count_of(const char *from, const char *to, char character) {
    size_t count = 0;
    for (; from < to; from++)
        count += *from == character;
    return count;
}

LineEnd find_line_end(const char *line, char separator, bool cells_span_lines) {
    bool quoting = cells_span_lines && !is_comment(line);
    size_t inner_separators = 0;
    LineEnd found = {line};
    for (const char *at = line;; at++) {
        found.end = at += strcspn(at, quoting ? "\n\r\"" : "\n\r");
        if (*at != '"') {
            /* Two stray quotes would swallow the rows between them. */
            found.unclosed = inner_separators > 0 && separator != ' ' &&
                             2 * inner_separators >= count_of(line, at, separator);
            return found;
        }
        if (!opens_cell(line, at, separator))
            continue;
        const char *close = closing_quote(at, separator);
        if (close && !*close)
            return (LineEnd){close, .unclosed = true};
        if (!close) {
            if (at[1 + strcspn(at + 1, "\n\r\"")] != '"')
                return (LineEnd){at, .unclosed = true};
            continue;
        }
        size_t breaks = 0;
        for (const char *inner = at; inner < close; inner++)
            breaks += *inner == '\n' || (*inner == '\r' && inner[1] != '\n');
        found.inner_breaks += breaks;
        inner_separators += breaks ? count_of(at, close, separator) : 0;
        at = close;
    }
}
