#include "server/store/result_index.h"

#include <string.h>

#include "core/base/memory.h"
#include "core/stats/range_sort.h"
#include "server/store/parts.h"

static Query *select_of_dictionary(Transaction *transaction, const Selection *selection,
                                   const char *column) {
    g_autofree char *sql =
        g_strdup_printf("SELECT %s FROM result_texts WHERE job = ? AND result = ?", column);
    return query_new(transaction, sql, sql_id(selection->job), sql_text(selection->table->name));
}

/* A copy of one of the dictionary's blobs. */
static void *read_dictionary(Transaction *transaction, const Selection *selection,
                             const char *column, size_t *size) {
    g_autoptr(Query) query = select_of_dictionary(transaction, selection, column);
    *size = 0;
    const void *bytes = query_next(query) ? query_blob(query, 0, size) : nullptr;
    return g_memdup2(bytes, *size);
}

void fail_lacking_rows(Transaction *transaction, const char *job) {
    fail(transaction_error(transaction), ERROR_INTERNAL,
         "The database lacks rows of job %s. Run the job again.", job);
}

Dictionary index_dictionary(Transaction *transaction, const Selection *selection) {
    size_t size;
    Dictionary dictionary = {read_dictionary(transaction, selection, "texts", &size),
                             g_ptr_array_new()};
    for (size_t at = 0; at < size; at += strlen(dictionary.bytes + at) + 1)
        g_ptr_array_add(dictionary.texts, dictionary.bytes + at);
    return dictionary;
}

void dictionary_clear(Dictionary *dictionary) {
    g_free(dictionary->bytes);
    g_clear_pointer(&dictionary->texts, g_ptr_array_unref);
}

static Cell cell_of_key(const Column *column, const GPtrArray *texts, double key) {
    /* Adding 0 turns -0 into 0, as SQLite does in the rows. */
    if (!column_is_text(column))
        return number_cell(key + 0.0);
    return text_cell(key < texts->len ? texts->pdata[(uint32_t)key] : nullptr);
}

/* Fills every `width`th cell from the block that the query finds, and returns how many. */
static size_t read_block(Query *block, const Column *column, const GPtrArray *texts,
                         const uint32_t *positions, size_t count, Cell *cells, size_t width) {
    if (!query_next(block))
        return 0;
    size_t first = query_integer(block, 0), size, row = 0;
    const char *keys = query_blob(block, 1, &size);
    for (double key; row < count && positions[row] - first < size / sizeof key; row++) {
        memcpy(&key, keys + (positions[row] - first) * sizeof key, sizeof key);
        cells[row * width] = cell_of_key(column, texts, key);
    }
    return row;
}

/* A block of all columns at a time, while its rows are in the cache. */
void index_read_rows(Transaction *transaction, const Selection *selection,
                     const Dictionary *dictionary, const uint32_t *positions, size_t count,
                     Cell *cells) {
    size_t width = table_width(selection->table);
    const Column *columns = selection->table->columns;
    g_autoptr(Query) block = query_prepare(
        transaction, "SELECT first_row, keys FROM result_keys WHERE job = ? AND result = ?"
                     " AND name = ? AND first_row <= ? ORDER BY first_row DESC LIMIT 1");
    for (size_t row = 0, done; row < count && !transaction_has_failed(transaction); row += done) {
        done = count - row;
        for (size_t c = 0; c < width; c++) {
            query_bind(block, SQL_VALUES(sql_id(selection->job), sql_text(selection->table->name),
                                         sql_text(columns[c].name), sql_integer(positions[row])));
            done = read_block(block, &columns[c], dictionary->texts, positions + row, done,
                              cells + row * width + c, width);
        }
        if (done == 0)
            fail_lacking_rows(transaction, selection->job);
    }
}

typedef struct {
    Transaction *transaction;
    const Selection *selection;
    size_t row_count;
    double *keys;      /* of one column */
    uint8_t *selected; /* by row */
    uint8_t *passes;   /* by row: one filter */
} Scan;

static void read_keys(Scan *scan, const Column *column) {
    g_autoptr(Query) query = query_new(
        scan->transaction,
        "SELECT first_row, keys FROM result_keys WHERE job = ? AND result = ? AND name = ?",
        sql_id(scan->selection->job), sql_text(scan->selection->table->name),
        sql_text(column->name));
    while (query_next(query)) {
        size_t first = query_integer(query, 0), size;
        const void *keys = query_blob(query, 1, &size);
        if (keys && first + size / sizeof(double) <= scan->row_count)
            memcpy(scan->keys + first, keys, size);
    }
}

/* The names and symbols that stand for a gene. */
static GHashTable *names_of_gene(const Scan *scan, const char *gene) {
    GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    g_autoptr(Query) query = query_new(
        scan->transaction,
        "SELECT name, symbol FROM genes WHERE dataset = (SELECT dataset FROM jobs WHERE id = ?)"
        " AND " GENE_MATCHES,
        sql_id(scan->selection->job), sql_text(gene));
    bool by_symbol = true;
    for (const Column *column = scan->selection->table->columns; column->name; column++)
        by_symbol &= column->type != COLUMN_GENE;
    while (query_next(query)) {
        const char *name = query_text(query, 0), *symbol = query_text(query, 1);
        g_hash_table_add(names, g_strdup(by_symbol && symbol ? symbol : name));
    }
    return names;
}

/* By code, whether a text passes the filter. */
static GByteArray *passing_texts(const Scan *scan, const Filter *filter) {
    const char *wanted = filter->value.text;
    g_autoptr(GHashTable) names =
        filter->kind == FILTER_GENE ? names_of_gene(scan, wanted) : nullptr;
    g_auto(Dictionary) dictionary = index_dictionary(scan->transaction, scan->selection);
    GByteArray *passing = g_byte_array_new();
    for (size_t code = 0; code < dictionary.texts->len; code++) {
        const char *text = dictionary.texts->pdata[code];
        uint8_t passes = names                           ? g_hash_table_contains(names, text)
                         : filter->kind == FILTER_SEARCH ? strcasestr(text, wanted) != nullptr
                                                         : g_ascii_strcasecmp(text, wanted) == 0;
        g_byte_array_append(passing, &passes, 1);
    }
    return passing;
}

static bool filter_reads(const Filter *filter, const Column *column) {
    if (filter->kind == FILTER_GENE)
        return column->type == COLUMN_GENE || column->type == COLUMN_SYMBOL;
    return filter->kind == FILTER_SEARCH ? column_is_text(column) : column == filter->column;
}

static void apply_filter(Scan *scan, const Filter *filter) {
    bool numeric = filter->kind == FILTER_AT_LEAST || filter->kind == FILTER_AT_MOST;
    g_autoptr(GByteArray) texts = numeric ? nullptr : passing_texts(scan, filter);
    double sign = filter->kind == FILTER_AT_LEAST ? -1 : 1;
    const double *keys = scan->keys;
    uint8_t *passes = memset(scan->passes, 0, scan->row_count);
    for (const Column *column = scan->selection->table->columns; column->name; column++) {
        if (!filter_reads(filter, column))
            continue;
        read_keys(scan, column);
        /* Every comparison with the NAN of a missing value is false. */
        for (size_t row = 0; row < scan->row_count; row++)
            passes[row] |= numeric ? sign * keys[row] <= sign * filter->value.number
                                   : keys[row] < texts->len && texts->data[(uint32_t)keys[row]];
    }
    for (size_t row = 0; row < scan->row_count; row++)
        scan->selected[row] &= passes[row];
}

static void add_in_own_order(const Scan *scan, size_t from, size_t to, GArray *positions) {
    size_t place = 0;
    for (uint32_t row = 0; place < to; place += scan->selected[row++])
        if (scan->selected[row] && place >= from)
            g_array_append_val(positions, row);
}

/* Missing values come last in either direction. */
static void add_sorted(Scan *scan, size_t total, size_t from, size_t to, GArray *positions) {
    const Selection *selection = scan->selection;
    g_autofree Ranked *rows = try_new(Ranked, total, transaction_error(scan->transaction));
    if (!rows)
        return;
    size_t size = 0, count = 0;
    g_autofree uint32_t *ranks = column_is_text(selection->sort)
                                     ? read_dictionary(scan->transaction, selection, "ranks", &size)
                                     : nullptr;
    size_t text_count = size / sizeof *ranks;
    read_keys(scan, selection->sort);
    for (size_t row = 0; row < scan->row_count; row++) {
        if (!scan->selected[row])
            continue;
        double key = scan->keys[row];
        if (ranks && key < (double)text_count)
            key = ranks[(uint32_t)key];
        rows[count++] = (Ranked){isnan(key) ? INFINITY : selection->descending ? -key : key, row};
    }
    sort_range(rows, total, from, to);
    for (size_t place = from; place < to; place++)
        g_array_append_vals(positions, &(uint32_t){rows[place].index}, 1);
}

GArray *index_select(Transaction *transaction, const Selection *selection, Page page,
                     size_t *total) {
    GArray *positions = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    Scan scan = {transaction, selection};
    size_t rows = scan.row_count =
        query_one_integer(select_of_dictionary(transaction, selection, "row_count"));
    g_autofree uint8_t *flags = g_malloc(2 * rows + 1);
    g_autofree double *keys = scan.keys = try_new(double, rows, transaction_error(transaction));
    *total = 0;
    if (!keys)
        return positions;
    scan.selected = memset(flags, 1, rows);
    scan.passes = flags + rows;
    for (size_t f = 0; f < selection->filter_count; f++)
        apply_filter(&scan, &selection->filters[f]);
    size_t count = 0;
    for (size_t row = 0; row < rows; row++)
        count += flags[row];
    size_t from = MIN(page.offset, count), to = from + MIN(page.limit, count - from);
    if (selection->sort && from < to)
        add_sorted(&scan, count, from, to, positions);
    else
        add_in_own_order(&scan, from, to, positions);
    *total = count;
    return positions;
}
