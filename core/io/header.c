/* Tells titles, comments, header rows and data apart. The columns of values are found first, from
 * rows well down the table; a header is then a row that has words above most of them. */
#include <string.h>

#include "core/base/text.h"
#include "core/io/layout.h"
#include "core/io/vocabulary.h"

enum { MOST_ANNOTATIONS = 1000 };

typedef struct {
    GArray *columns;   /* of size_t: those after the first that hold numbers */
    size_t cell_count; /* that most rows have */
    size_t extent;     /* the widest among those rows */
} Body;

static Body measure_body(const GPtrArray *rows, bool is_workbook) {
    Body body = {g_array_new(FALSE, FALSE, sizeof(size_t))};
    size_t first = rows->len / 2, most = 0;
    for (size_t r = first; r < rows->len; r++) {
        size_t same = 0;
        for (size_t other = 0; other < rows->len; other++)
            same += row_at(rows, other)->count == row_at(rows, r)->count;
        if (same > most && row_at(rows, r)->count > 1) {
            most = same;
            body.cell_count = row_at(rows, r)->count;
        }
    }
    for (size_t r = first; r < rows->len; r++)
        if (is_workbook || row_at(rows, r)->count == body.cell_count)
            body.extent = MAX(body.extent, row_at(rows, r)->extent);
    for (size_t c = 1; c < body.extent; c++) {
        Tally tally = tally_column(rows, first, c);
        if (tally.numbers > 0 && tally.numbers >= tally.texts)
            g_array_append_val(body.columns, c);
    }
    return body;
}

static bool covers(const Body *body, size_t count) {
    return count > 0 && 4 * count >= 3 * (size_t)body->columns->len;
}

static bool is_short(const Body *body, const Row *row) {
    return row->extent + 1 == body->extent && *row->cells[0];
}

static bool is_text(const char *cell) {
    return read_cell(cell, 0).kind == CELL_TEXT;
}

typedef struct {
    size_t words, distinct, measures;
} Words;

static Words words_above_values(const Body *body, const Row *row) {
    size_t shift = is_short(body, row) && is_text(row->cells[row->extent - 1]);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    Words words = {};
    for (size_t i = 0; i < body->columns->len; i++) {
        const char *cell = row_cell(row, g_array_index(body->columns, size_t, i) - shift);
        if (is_text(cell)) {
            words.words++;
            words.distinct += g_hash_table_add(seen, (void *)cell);
            words.measures += name_means(cell, MEANS_MEASURE);
        }
    }
    return words;
}

static bool is_firehose(const Row *row) {
    return text_matches(row->cells[0], "Hybridization REF");
}

/* Whether a row can be the header although its names are numbers. */
static bool heads_with_numbers(const Table *table, const Body *body, const Row *row) {
    return is_corner_name(row->cells[0]) || name_means(row->cells[0], MEANS_LABEL) ||
           is_short(body, row) || table->options.header_is_stage ||
           words_above_values(body, row).words > 0;
}

static bool is_better_header(const Body *body, const Row *row, const Row *best) {
    if (!best || is_firehose(row))
        return true;
    if (is_firehose(best) || name_means(row->cells[0], MEANS_LABEL))
        return false;
    size_t distinct = words_above_values(body, row).distinct;
    size_t to_beat = words_above_values(body, best).distinct;
    if (distinct != to_beat)
        return distinct > to_beat;
    return !is_corner_name(best->cells[0]) &&
           (is_corner_name(row->cells[0]) || row->filled > best->filled);
}

static Row *commented_header(const Body *body, const GPtrArray *rows, const Row *first_data) {
    Row *above = comment_above(rows, first_data);
    if (!above)
        return nullptr;
    row_uncomment(above);
    /* "# gene a b", cut at its spaces */
    if (!*above->cells[0] && above->extent == body->extent + 1) {
        memmove(above->cells, above->cells + 1, --above->count * sizeof(char *));
        above->extent--;
    }
    return above->extent == body->extent || (is_short(body, above) && above->filled > 1) ? above
                                                                                         : nullptr;
}

static Row *fullest(const GPtrArray *rows, size_t count) {
    Row *best = nullptr;
    for (size_t r = 0; r < count; r++)
        if (!best || row_at(rows, r)->filled > best->filled)
            best = row_at(rows, r);
    return best;
}

static Row *choose_header(const Table *table, const Body *body, const GPtrArray *all,
                          const GPtrArray *rows) {
    if (body->columns->len == 0)
        return fullest(rows, rows->len);
    Row *best = nullptr;
    size_t r = 0;
    for (; r < rows->len; r++) {
        Row *row = row_at(rows, r);
        if (covers(body, words_above_values(body, row).words))
            best = is_better_header(body, row, best) ? row : best;
        else if (row->filled > 1 &&
                 covers(body, row->filled + is_short(body, row) - !!*row->cells[0]))
            break;
    }
    Row *first_data = r < rows->len ? row_at(rows, r) : nullptr;
    if (!first_data)
        return best ? best : fullest(rows, rows->len);
    if (best)
        return !is_corner_name(best->cells[0]) && name_means(first_data->cells[0], MEANS_GENE)
                   ? first_data
                   : best;
    /* A header much narrower than its rows: the rows are ragged, and will be called so. */
    Row *narrow = fullest(rows, r);
    if (narrow && narrow->filled > 1 && is_corner_name(narrow->cells[0]) && *first_data->cells[0] &&
        !name_means(first_data->cells[0], MEANS_GENE | MEANS_SAMPLE))
        return narrow;
    if (is_corner_name(first_data->cells[0]))
        return first_data;
    Row *commented = commented_header(body, all, first_data);
    return commented                                     ? commented
           : heads_with_numbers(table, body, first_data) ? first_data
                                                         : nullptr;
}

static bool continues_header(const Table *table, const Body *body, const Row *row) {
    if (!table->options.samples_in_rows && name_means(row->cells[0], MEANS_LABEL) &&
        row->filled > 1)
        return true;
    Words words = words_above_values(body, row);
    return covers(body, words.words) &&
           (!*row->cells[0] || name_means(row->cells[0], MEANS_GENE | MEANS_SAMPLE) ||
            words.measures == words.words);
}

/* Firehose gives some samples several columns, each under the sample's name. The first is the
 * count or the value. */
static void keep_first_measure(Layout *layout, const Table *table, const Row *measures) {
    size_t others = 0;
    for (size_t c = 2; c < layout->column_count; c++) {
        if (strcmp(row_cell(measures, c), row_cell(measures, 1)) != 0 &&
            strcmp(layout_name(layout, c), layout_name(layout, c - 1)) == 0) {
            layout->roles[c] = ROLE_UNUSED;
            others++;
        }
    }
    if (others > 0)
        report_note(table->report, "%s has several columns for each sample; \"%s\" was read.",
                    table->name, row_cell(measures, 1));
}

/* A header one cell short of its rows is R's way, unless the header or the rows lost a cell. */
static bool check_short_header(const Table *table, const Body *body, const GPtrArray *rows,
                               const Row *header, GError **error) {
    Tally first = tally_column(rows, rows->len / 2, 0);
    Tally second = tally_column(rows, rows->len / 2, 1);
    const char *corner = header->cells[0];
    if (is_short(body, header) && first.texts > 0 && second.numbers > second.texts &&
        is_corner_name(corner) && !name_means(corner, MEANS_ROW_NUMBER) &&
        !strcasestr(corner, "entrez")) {
        for (size_t r = 0; r < rows->len; r++) {
            const Row *row = row_at(rows, r);
            if (row->line > header->line && row->extent == body->extent)
                return table_fail_ragged(table, row->line, row->cells[0], row->extent,
                                         header->extent, error);
        }
    }
    if (header->count + 1 == body->cell_count && header->extent == body->extent &&
        !is_corner_name(corner) && !source_is_workbook(table->source))
        return table_fail(table, header->line, error,
                          "the rows end with an empty cell that the header lacks, so \"%.60s\" "
                          "could head the gene names or the first sample. Start the header with a "
                          "cell \"gene\" above the names.",
                          corner);
    return true;
}

static Row *take_row(GPtrArray *rows, const Row *row) {
    guint place = 0;
    g_ptr_array_find(rows, row, &place);
    return g_ptr_array_steal_index(rows, place);
}

static Layout *find_in(Table *table, GPtrArray *all, const GPtrArray *rows, const Body *body,
                       GError **error) {
    Row *header = choose_header(table, body, all, rows);
    if (!header) {
        table_fail(table, row_at(rows, 0)->line, error,
                   "there is no header: the first row already holds numbers. Put a row of sample "
                   "names above them, starting with a cell \"gene\". The count files of single "
                   "samples must be joined into one table.");
        return nullptr;
    }
    if (!check_short_header(table, body, rows, header, error))
        return nullptr;
    g_autoptr(Layout) layout = layout_new(take_row(all, header), is_short(body, header));
    size_t last_line = header->line, titles = 0;
    for (size_t r = 0; r < rows->len; r++) {
        const Row *row = row_at(rows, r);
        bool is_label = name_means(row->cells[0], MEANS_LABEL) && row->extent == body->extent;
        bool is_title = row->line < header->line && !is_label;
        titles += is_title;
        if (row == header || is_title)
            continue;
        if (row->line > header->line && !continues_header(table, body, row))
            break;
        if (!table_check_row(table, row, error))
            return nullptr;
        last_line = MAX(last_line, row->line);
        if (name_means(row->cells[0], MEANS_LABEL))
            g_ptr_array_add(layout->label_rows, take_row(all, row));
        else
            report_note(table->report, "%s: line %zu is a second header, and was skipped.",
                        table->name, row->line);
        if (is_firehose(header) && row->line == header->line + 1)
            keep_first_measure(layout, table, row);
    }
    if (titles > 0)
        report_note(table->report, "%s: skipped %zu line%s above the header in line %zu.",
                    table->name, titles, plural(titles), header->line);
    /* Where every row ends with empty cells, one that lost a cell would still fill the columns. */
    layout->least_cells = MAX(layout->least_cells, MIN(body->cell_count, header->count));
    return table_skip_through(table, last_line, error) ? g_steal_pointer(&layout) : nullptr;
}

Layout *layout_find(Table *table, GError **error) {
    g_autoptr(GPtrArray) all = table_preview(table, error);
    if (!all)
        return nullptr;
    g_autoptr(GPtrArray) rows = rows_without_comments(all);
    if (rows->len == 0) {
        fail(error, ERROR_INVALID, "%s is empty: it holds no table.", table->name);
        return nullptr;
    }
    const ReadLimits *limits = &table->options.limits;
    if (row_at(rows, rows->len - 1)->extent > limits->rows + limits->samples + MOST_ANNOTATIONS) {
        table_fail_limit(table, limits->samples, "samples", error);
        return nullptr;
    }
    Body body = measure_body(rows, source_is_workbook(table->source));
    Layout *layout = find_in(table, all, rows, &body, error);
    g_array_unref(body.columns);
    return layout;
}
