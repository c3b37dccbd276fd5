#include "core/io/text_table.h"

#include <string.h>

#include "core/base/text.h"
#include "core/io/vocabulary.h"

enum { MOST_TITLES = 20, ROWS_MEASURED = 200 };

/* GEO's platform tables have lines of ^ and ! around them. */
static bool is_remark(const Row *row, bool is_geo) {
    const char *first = row->cells[0];
    return is_comment(first) || (is_geo && (*first == '!' || *first == '^'));
}

/* A sample may be called #12. */
static bool starts_with_data(const Row *row, RowTest is_data, const void *context) {
    return g_ascii_isalnum(row->cells[0][1]) &&
           is_data(&(Row){row->line, 1, 1, 1, row->cells}, context);
}

/* The extent that the fuller rows reach. */
static size_t usual_extent(const GPtrArray *rows) {
    size_t end = MIN(rows->len, ROWS_MEASURED), first = end / 2, usual = 0;
    for (size_t r = first; r < end; r++) {
        size_t extent = row_at(rows, r)->extent, reaching = 0;
        for (size_t other = first; other < end; other++)
            reaching += row_at(rows, other)->extent >= extent;
        if (2 * reaching > end - first)
            usual = MAX(usual, extent);
    }
    return usual;
}

static bool has_name_meaning(const Row *row, unsigned meanings) {
    for (size_t c = 0; c < row->extent; c++)
        if (name_means(row->cells[c], meanings))
            return true;
    return false;
}

/* A header's words do not come again in their columns; a first row's labels do. */
static bool recurs(const GPtrArray *rows, size_t index) {
    const Row *row = row_at(rows, index);
    for (size_t r = index + 2; r < MIN(rows->len, ROWS_MEASURED); r++)
        for (size_t c = 1; c < row->extent; c++)
            if (*row->cells[c] && strcmp(row->cells[c], row_cell(row_at(rows, r), c)) == 0)
                return true;
    return false;
}

/* The first row that is as wide as the table; or, above the data, a later one that has the name of
 * a column of names. */
static size_t first_table_row(const GPtrArray *rows, RowTest is_data, const void *context) {
    size_t usual = usual_extent(rows), first = G_MAXSIZE;
    for (size_t r = 0; r < MIN(rows->len, MOST_TITLES); r++) {
        const Row *row = row_at(rows, r);
        bool is_wide = row->extent + 1 >= usual && (row->filled > 1 || row->extent == usual);
        if (is_data(row, context) && row->filled > 1)
            return MIN(first, r);
        bool follows_title = first < r && row_at(rows, first)->extent < row->extent &&
                             !has_name_meaning(row_at(rows, first), MEANS_LABEL) &&
                             has_name_meaning(row, MEANS_LABEL) && !recurs(rows, r);
        if (is_wide && (follows_title || has_name_meaning(row, MEANS_SAMPLE | MEANS_GENE)))
            return r;
        /* R's header for one column beside the row names is a single cell. */
        if (is_wide || (usual == 2 && r + 1 < rows->len && is_data(row_at(rows, r + 1), context)))
            first = MIN(first, r);
    }
    return first == G_MAXSIZE ? 0 : first;
}

static void find_header(const Table *table, RowTest is_data, const void *context, TextTable *text) {
    size_t first = first_table_row(text->rows, is_data, context);
    Row *row = row_at(text->rows, first), *commented = comment_above(text->all, row);
    if (commented && (commented->filled < 2 || commented->extent < row->extent))
        commented = nullptr;
    bool is_header = has_name_meaning(row, MEANS_SAMPLE | MEANS_GENE) ||
                     !(is_data(row, context) ||
                       (commented && (recurs(text->rows, first) ||
                                      (name_means(commented->cells[0], MEANS_SAMPLE | MEANS_GENE) &&
                                       !has_name_meaning(row, MEANS_LABEL)))));
    if (commented && !is_header)
        row_uncomment(commented);
    text->header = is_header ? row : commented;
    if (first > 0)
        report_note(table->report, "%s: skipped %zu line%s above line %zu.", table->name, first,
                    plural(first), row->line);
    g_ptr_array_remove_range(text->rows, 0, first + is_header);
}

/* R leaves out the cell above the row names, and then writes every row in full. */
static bool header_is_short(const TextTable *text) {
    const Row *header = text->header;
    size_t longer = 0, filled = 0;
    g_autoptr(GHashTable) seconds = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t r = 0; r < text->rows->len; r++) {
        longer += row_at(text->rows, r)->count > header->extent;
        filled += row_at(text->rows, r)->extent == header->extent + 1;
        g_hash_table_add(seconds, (void *)row_cell(row_at(text->rows, r), 1));
    }
    /* Where "sample" would come to stand above labels, the rows are too long instead. */
    bool misplaced = name_means(header->cells[0], MEANS_SAMPLE) &&
                     2 * g_hash_table_size(seconds) <= text->rows->len;
    return *header->cells[0] && !misplaced && longer == text->rows->len &&
           2 * filled > text->rows->len;
}

bool text_table_read(Table *table, RowTest is_data, const void *context, TextTable *text,
                     GError **error) {
    bool is_geo = table_starts_with(table, "^") || table_starts_with(table, "!");
    *text = (TextTable){table_rest(table, error), g_ptr_array_new()};
    if (!text->all)
        return false;
    for (size_t r = 0; r < text->all->len; r++)
        if (!is_remark(row_at(text->all, r), is_geo) ||
            starts_with_data(row_at(text->all, r), is_data, context))
            g_ptr_array_add(text->rows, row_at(text->all, r));
    if (text->rows->len > 0)
        find_header(table, is_data, context, text);
    if (text->rows->len == 0)
        return !*error &&
               fail(error, ERROR_INVALID, "%s has no rows below its header.", table->name);
    text->header_is_short = text->header && header_is_short(text);
    text->column_count = text->header ? text->header->extent + text->header_is_short : 0;
    for (size_t r = 0; r < text->rows->len; r++) {
        const Row *row = row_at(text->rows, r);
        /* A workbook's cells cannot slip, so there a note beside the table does no harm. */
        if (!text->header)
            text->column_count = MAX(text->column_count, row->extent);
        else if (row->extent > text->column_count && !source_is_workbook(table->source))
            return table_fail_ragged(table, row->line, row->cells[0], row->extent,
                                     text->column_count, error);
    }
    return table_hold(table, text->column_count * text->rows->len, error) &&
           (!text->header || table_check_row(table, text->header, error));
}

void text_table_clear(TextTable *text) {
    g_clear_pointer(&text->all, g_ptr_array_unref);
    g_clear_pointer(&text->rows, g_ptr_array_unref);
}

const char *text_table_name(const TextTable *text, size_t column) {
    return text->header && column >= text->header_is_short
               ? row_cell(text->header, column - text->header_is_short)
               : "";
}
