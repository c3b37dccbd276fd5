/* The index says which rows are wanted and in which order. The rows themselves are fetched a batch
 * at a time, each batch in a transaction of its own, so that a slow download holds nothing open. */
#include "server/store/results.h"

#include "core/stats/range_sort.h"
#include "server/store/parts.h"
#include "server/store/result_index.h"

enum { BATCH_ROWS = 50000, MANY_ROWS = 2000, CLOSE_ROWS = 10 };

struct ResultCursor {
    Store *store;
    char *job;
    const ResultTable *table;
    size_t width, total;
    bool is_sorted;
    GArray *positions;
    size_t next, batch_start, batch_end;
    Cell *cells; /* of the batch */
    GStringChunk *text;
    Dictionary dictionary; /* once a batch has needed it */
};

static Query *prepare_row_query(Transaction *transaction, const ResultTable *table) {
    g_autoptr(GString) sql = g_string_new("SELECT ");
    for (const Column *column = table->columns; column->name; column++)
        g_string_append_printf(sql, "%s\"%s\"", column == table->columns ? "" : ", ", column->name);
    g_string_append_printf(sql, " FROM %s WHERE job = ? AND position = ?", table->storage);
    return query_prepare(transaction, sql->str);
}

static void read_row(ResultCursor *cursor, Query *query, Cell *cells) {
    for (int c = 0; cursor->table->columns[c].name; c++) {
        if (!column_is_text(&cursor->table->columns[c])) {
            cells[c] = number_cell(query_real(query, c));
            continue;
        }
        const char *text = query_text(query, c);
        cells[c] = text_cell(text ? g_string_chunk_insert(cursor->text, text) : nullptr);
    }
}

/* In the order in which they are stored, whatever order they are wanted in. */
static void fetch_rows(ResultCursor *cursor, Transaction *transaction, size_t count) {
    g_autofree Ranked *wanted = g_new(Ranked, count);
    for (size_t i = 0; i < count; i++)
        wanted[i] = (Ranked){g_array_index(cursor->positions, uint32_t, cursor->next + i), i};
    sort_range(wanted, count, 0, count);
    SqlValue job = sql_id(cursor->job);
    g_autoptr(Query) query = prepare_row_query(transaction, cursor->table);
    for (size_t i = 0; i < count; i++) {
        if (query_run(query, job, sql_integer((int64_t)wanted[i].value)))
            read_row(cursor, query, cursor->cells + wanted[i].index * cursor->width);
        else
            fail_lacking_rows(transaction, cursor->job);
    }
}

/* Many rows that lie close together come several times as fast from the index's blocks. */
static void fetch_cells(ResultCursor *cursor, Transaction *transaction, size_t count) {
    const uint32_t *positions = &g_array_index(cursor->positions, uint32_t, cursor->next);
    if (cursor->is_sorted || count < MANY_ROWS ||
        positions[count - 1] - positions[0] > CLOSE_ROWS * count) {
        fetch_rows(cursor, transaction, count);
        return;
    }
    Selection table = {cursor->job, cursor->table};
    if (!cursor->dictionary.texts)
        cursor->dictionary = index_dictionary(transaction, &table);
    index_read_rows(transaction, &table, &cursor->dictionary, positions, count, cursor->cells);
}

static bool fetch_batch(ResultCursor *cursor, GError **error) {
    size_t count = MIN(BATCH_ROWS, cursor->positions->len - cursor->next);
    g_string_chunk_clear(cursor->text);
    g_autoptr(Transaction) transaction = transaction_begin(cursor->store, READ);
    if (require_results(transaction, cursor->job))
        fetch_cells(cursor, transaction, count);
    if (!transaction_end(transaction, error))
        return false;
    cursor->batch_start = cursor->next;
    cursor->batch_end = cursor->next + count;
    return true;
}

static ResultCursor *open_page(Store *store, const Selection *selection, Page page,
                               GError **error) {
    g_autoptr(ResultCursor) cursor = g_new(ResultCursor, 1);
    *cursor = (ResultCursor){store,
                             g_strdup(selection->job),
                             selection->table,
                             table_width(selection->table),
                             .is_sorted = selection->sort,
                             .text = g_string_chunk_new(1 << 16)};
    g_autoptr(Transaction) transaction = transaction_begin(store, READ);
    require_results(transaction, selection->job);
    cursor->positions = index_select(transaction, selection, page, &cursor->total);
    cursor->cells = g_new(Cell, cursor->width * MIN(BATCH_ROWS, cursor->positions->len));
    return transaction_end(transaction, error) ? g_steal_pointer(&cursor) : nullptr;
}

ResultCursor *results_open(Store *store, const Selection *selection, GError **error) {
    return open_page(store, selection, (Page){G_MAXSIZE, 0}, error);
}

const Cell *results_next(ResultCursor *cursor, GError **error) {
    if (cursor->next == cursor->positions->len ||
        (cursor->next == cursor->batch_end && !fetch_batch(cursor, error)))
        return nullptr;
    return cursor->cells + (cursor->next++ - cursor->batch_start) * cursor->width;
}

void results_close(ResultCursor *cursor) {
    if (!cursor)
        return;
    g_free(cursor->job);
    g_array_unref(cursor->positions);
    g_free(cursor->cells);
    g_string_chunk_free(cursor->text);
    dictionary_clear(&cursor->dictionary);
    g_free(cursor);
}

json_t *results_page(Store *store, const Selection *selection, Page page, GError **error) {
    g_autoptr(ResultCursor) cursor = open_page(store, selection, page, error);
    if (!cursor)
        return nullptr;
    g_autoptr(json_t) items = json_array();
    while (json_array_size(items) < cursor->positions->len) {
        const Cell *cells = results_next(cursor, error);
        if (!cells)
            return nullptr;
        json_t *row = json_object();
        for (const Column *column = cursor->table->columns; column->name; column++)
            json_object_set_new(row, column->name, json_from_cell(column, *cells++));
        json_array_append_new(items, row);
    }
    return page_document(g_steal_pointer(&items), cursor->total, page);
}
