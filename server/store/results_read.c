/* The index says which rows are wanted and in which order. The rows themselves are fetched a batch
 * at a time, each batch in a transaction of its own, so that a slow download holds nothing open. */
#include "server/store/results.h"

#include "core/base/memory.h"
#include "core/stats/ranks.h"
#include "server/store/parts.h"
#include "server/store/result_index.h"

enum {
    BATCH_ROWS = 40000,
    /* A batch of sorted rows costs a pass over the whole index, so it is larger. */
    SORTED_BATCH_CELLS = 1 << 21,
    ROWS_AT_A_TIME = 8000,
    MANY_ROWS = 1000,
    CLOSE_ROWS = 40,
};

struct ResultCursor {
    Store *store;
    char *job;
    const ResultTable *table;
    size_t width, total, batch_rows;
    GArray *positions;
    size_t next, batch_start, batch_end;
    Cell *cells;       /* of the batch, in the order in which they are stored */
    const Cell **rows; /* the same, in the order in which they are wanted */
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

static void fetch_rows(ResultCursor *cursor, Transaction *transaction, const uint32_t *positions,
                       size_t count) {
    SqlValue job = sql_id(cursor->job);
    g_autoptr(Query) query = prepare_row_query(transaction, cursor->table);
    for (size_t i = 0; i < count; i++) {
        if (query_run(query, job, sql_integer(positions[i])))
            read_row(cursor, query, cursor->cells + i * cursor->width);
        else
            fail_lacking_rows(transaction, cursor->job);
    }
}

/* Sorts the next `count` positions, and points `rows` to where each will be. */
static const uint32_t *rising_positions(ResultCursor *cursor, size_t count) {
    uint32_t *positions = &g_array_index(cursor->positions, uint32_t, cursor->next);
    g_autofree double *keys = g_new(double, count);
    g_autofree Ranked *sorted = g_new(Ranked, 2 * count);
    for (size_t i = 0; i < count; i++)
        keys[i] = positions[i];
    sort_present(keys, count, sorted);
    for (size_t i = 0; i < count; i++) {
        positions[i] = (uint32_t)sorted[i].value;
        cursor->rows[sorted[i].index] = cursor->cells + i * cursor->width;
    }
    return positions;
}

/* Many rows that lie close together come several times as fast from the index's blocks. */
static void fetch_cells(ResultCursor *cursor, Transaction *transaction, size_t count) {
    const uint32_t *positions = rising_positions(cursor, count);
    if (count < MANY_ROWS || positions[count - 1] - positions[0] > CLOSE_ROWS * count) {
        fetch_rows(cursor, transaction, positions, count);
        return;
    }
    Selection table = {cursor->job, cursor->table};
    if (!cursor->dictionary.texts)
        cursor->dictionary = index_dictionary(transaction, &table);
    index_read_rows(transaction, &table, &cursor->dictionary, positions, count, cursor->cells);
}

static bool fetch_batch(ResultCursor *cursor, GError **error) {
    size_t count = MIN(cursor->batch_rows, cursor->positions->len - cursor->next);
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
    *cursor = (ResultCursor){store, g_strdup(selection->job), selection->table,
                             table_width(selection->table), .text = g_string_chunk_new(1 << 16)};
    g_autoptr(Transaction) transaction = transaction_begin(store, READ);
    require_results(transaction, selection->job);
    cursor->positions = index_select(transaction, selection, page, &cursor->total);
    cursor->batch_rows = MIN(selection->sort ? SORTED_BATCH_CELLS / cursor->width : BATCH_ROWS,
                             cursor->positions->len);
    cursor->cells =
        try_new(Cell, cursor->width * cursor->batch_rows, transaction_error(transaction));
    cursor->rows = g_new(const Cell *, cursor->batch_rows);
    return transaction_end(transaction, error) ? g_steal_pointer(&cursor) : nullptr;
}

ResultCursor *results_open(Store *store, const Selection *selection, GError **error) {
    return open_page(store, selection, (Page){G_MAXSIZE, 0}, error);
}

static Rows take_rows(ResultCursor *cursor, size_t most, GError **error) {
    if (cursor->next == cursor->positions->len ||
        (cursor->next == cursor->batch_end && !fetch_batch(cursor, error)))
        return (Rows){};
    Rows rows = {cursor->rows + (cursor->next - cursor->batch_start),
                 MIN(most, cursor->batch_end - cursor->next), cursor->width};
    cursor->next += rows.count;
    return rows;
}

const Cell *results_next(ResultCursor *cursor, GError **error) {
    Rows rows = take_rows(cursor, 1, error);
    return rows.count ? rows.cells[0] : nullptr;
}

Rows results_next_rows(ResultCursor *cursor, GError **error) {
    return take_rows(cursor, ROWS_AT_A_TIME, error);
}

void results_close(ResultCursor *cursor) {
    if (!cursor)
        return;
    g_free(cursor->job);
    g_array_unref(cursor->positions);
    g_free(cursor->cells);
    g_free(cursor->rows);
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
