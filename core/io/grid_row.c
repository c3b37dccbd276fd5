#include "core/io/grid_row.h"

#include <math.h>

#include "core/io/vocabulary.h"

size_t *value_run_ends(const Layout *layout) {
    size_t *ends = g_new(size_t, layout->column_count + 1);
    ends[layout->column_count] = layout->column_count;
    for (size_t c = layout->column_count; c-- > 0;)
        ends[c] = layout->roles[c] == ROLE_VALUE ? ends[c + 1] : c;
    return ends;
}

/* Where nearly all the time of an upload goes. Reads up to `count` cells of the usual spellings,
 * each followed by a separator, and returns how many. */
static size_t scan_run(char **cursor, size_t count, char separator, char mark, double *values) {
    const char *at = *cursor;
    size_t done = 0;
    for (; done < count; done++) {
        const char *end = scan_number(at, mark, separator, &values[done]);
        if (G_UNLIKELY(!end)) {
            end = at[0] == 'N' && at[1] == 'A' ? at + 2 : at;
            values[done] = NAN;
            if (end == at && separator == ' ')
                break;
        }
        if (G_UNLIKELY(*end != separator))
            break;
        at = end + 1;
    }
    *cursor = (char *)at;
    return done;
}

/* The first fault of a row. It waits for the row's end, where a ragged row explains it better, and
 * where the row may turn out to be no gene. */
typedef struct {
    const char *cell;
    size_t column;
    CellKind kind;
} Fault;

static bool fail_cell(const RowParser *parser, size_t line, const char *id, Fault fault,
                      GError **error) {
    const Layout *layout = parser->layout;
    if (layout->roles[fault.column] == ROLE_EMPTY)
        return table_fail(parser->table, line, error,
                          "column %zu holds \"%.60s\" but has no name in the header. Name the "
                          "column or remove it.",
                          fault.column + 1, fault.cell);
    return table_fail(parser->table, line, error,
                      "%s \"%.60s\", column %zu (\"%.60s\"): \"%.60s\" %s",
                      layout->samples_in_rows ? "sample" : "gene", id, fault.column + 1,
                      layout_name(layout, fault.column), fault.cell,
                      fault.kind == CELL_INFINITE
                          ? "is infinite. Write NA instead, or add 1 before taking logarithms."
                          : "is not a number. Correct it, or write NA for a missing value.");
}

static void keep_text(const Layout *layout, size_t column, const char *cell, const char **texts,
                      size_t *label) {
    if (column == layout->id)
        texts[TEXT_ID] = cell;
    if (column == layout->spare_id)
        texts[TEXT_SPARE_ID] = cell;
    if (column == layout->symbol)
        texts[TEXT_SYMBOL] = cell;
    if (layout->roles[column] == ROLE_LABEL)
        texts[(*label)++] = cell;
}

RowOutcome parse_row(RowParser *parser, char *text, size_t line, double *values, const char **texts,
                     GError **error) {
    const Layout *layout = parser->layout;
    char separator = parser->table->separator, mark = notation_mark(&parser->notation);
    size_t cells = 0, extent = 0, label = TEXT_FIRST_LABEL;
    const char *first_cell = "";
    Fault fault = {};
    texts[TEXT_ID] = texts[TEXT_SPARE_ID] = texts[TEXT_SYMBOL] = "";
    for (size_t c = 0; c < layout->column_count || text; c++) {
        if (text && c < layout->column_count && parser->run_ends[c] > c) {
            size_t done = scan_run(&text, parser->run_ends[c] - c, separator,
                                   mark == separator ? 0 : mark, values);
            for (size_t i = done; i > 0 && extent < c + 1; i--)
                extent = isnan(values[i - 1]) ? extent : c + i;
            values += done;
            c += done;
        }
        cells = text ? c + 1 : cells;
        const char *cell = text ? cut_cell(&text, separator) : "";
        extent = *cell ? c + 1 : extent;
        first_cell = c == 0 ? cell : first_cell;
        if (c >= layout->column_count)
            continue;
        Reading reading = {CELL_MISSING};
        if (layout->roles[c] == ROLE_VALUE) {
            reading = read_cell(cell, parser->notation.thousands);
            notation_observe(&parser->notation, reading, cell, line);
            mark = notation_mark(&parser->notation);
            *values++ = reading.value;
        } else if (layout->roles[c] == ROLE_EMPTY && !is_missing_word(cell)) {
            reading.kind = CELL_TEXT;
        } else {
            keep_text(layout, c, cell, texts, &label);
        }
        if (reading.kind >= CELL_INFINITE && !fault.cell)
            fault = (Fault){cell, c, reading.kind};
    }
    const char *id = texts[TEXT_ID];
    if (!layout->samples_in_rows && names_no_gene(id))
        return ROW_NO_GENE;
    if (extent == 0 || (extent == 1 && strchr(first_cell, ' ')))
        return ROW_REMARK;
    if (extent > layout->column_count)
        table_fail_ragged(parser->table, line, id, extent, layout->column_count, error);
    else if (cells < layout->least_cells &&
             (cells < layout->column_count || extent < layout->column_count))
        table_fail_ragged(parser->table, line, id, cells, layout->least_cells, error);
    else if (fault.cell)
        fail_cell(parser, line, id, fault, error);
    return *error ? ROW_FAILED : ROW_READ;
}
