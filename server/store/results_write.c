#include "server/store/results.h"

#include "server/store/result_index.h"

enum { BATCH_ROWS = 20000 };

typedef struct {
    const ResultTable *table;
    SqlValue job;
    size_t width, stored_rows;
    GArray *cells; /* of the rows that are not stored yet */
    IndexWriter *index;
} Pending;

struct ResultWriter {
    Store *store;
    SqlValue job;
    GArray *tables; /* of Pending */
    size_t pending_rows;
    GStringChunk *text;
    GError *error;
};

static void clear_pending(void *pending) {
    g_array_unref(((Pending *)pending)->cells);
    index_writer_free(((Pending *)pending)->index);
}

ResultWriter *result_writer_new(Store *store, const char *job) {
    ResultWriter *writer = g_new(ResultWriter, 1);
    *writer = (ResultWriter){.store = store,
                             .job = sql_id(job),
                             .tables = g_array_new(FALSE, FALSE, sizeof(Pending)),
                             .text = g_string_chunk_new(1 << 16)};
    g_array_set_clear_func(writer->tables, clear_pending);
    return writer;
}

void result_writer_free(ResultWriter *writer) {
    if (!writer)
        return;
    g_array_unref(writer->tables);
    g_string_chunk_free(writer->text);
    g_clear_error(&writer->error);
    g_free(writer);
}

static void fill_row(const void *context, size_t row, SqlValue *values) {
    const Pending *pending = context;
    const Cell *cells = &g_array_index(pending->cells, Cell, row * pending->width);
    *values++ = pending->job;
    *values++ = sql_integer(pending->stored_rows + row);
    for (size_t c = 0; c < pending->width; c++)
        values[c] = column_is_text(&pending->table->columns[c]) ? sql_text(cells[c].text)
                                                                : sql_real(cells[c].number);
}

static void insert_pending(Transaction *transaction, Pending *pending) {
    g_autoptr(GString) target = g_string_new(nullptr);
    g_string_printf(target, "%s (job, position", pending->table->storage);
    for (const Column *column = pending->table->columns; column->name; column++)
        g_string_append_printf(target, ", \"%s\"", column->name);
    g_string_append_c(target, ')');
    size_t rows = pending->cells->len / pending->width;
    sql_insert_rows(transaction, target->str, 2 + pending->width, rows, fill_row, pending);
    index_writer_add(pending->index, transaction, (const Cell *)pending->cells->data, rows);
    pending->stored_rows += rows;
    g_array_set_size(pending->cells, 0);
}

static void flush(ResultWriter *writer, bool is_last) {
    g_autoptr(Transaction) transaction = transaction_begin(writer->store, WRITE_BATCH);
    for (size_t t = 0; t < writer->tables->len; t++) {
        Pending *pending = &g_array_index(writer->tables, Pending, t);
        insert_pending(transaction, pending);
        if (is_last)
            index_writer_finish(pending->index, transaction);
    }
    g_string_chunk_clear(writer->text);
    writer->pending_rows = 0;
    transaction_end(transaction, &writer->error);
}

static Pending *pending_for(ResultWriter *writer, const ResultTable *table) {
    size_t t = 0;
    while (t < writer->tables->len && g_array_index(writer->tables, Pending, t).table != table)
        t++;
    if (t == writer->tables->len) {
        Pending pending = {table,
                           writer->job,
                           table_width(table),
                           0,
                           g_array_new(FALSE, FALSE, sizeof(Cell)),
                           index_writer_new(table, writer->job)};
        g_array_append_val(writer->tables, pending);
    }
    return &g_array_index(writer->tables, Pending, t);
}

void result_writer_add(ResultWriter *writer, const ResultTable *table, const Cell *cells) {
    if (writer->error)
        return;
    Pending *pending = pending_for(writer, table);
    size_t start = pending->cells->len;
    g_array_append_vals(pending->cells, cells, pending->width);
    Cell *kept = &g_array_index(pending->cells, Cell, start);
    for (size_t c = 0; c < pending->width; c++)
        if (column_is_text(&table->columns[c]) && kept[c].text)
            kept[c].text = g_string_chunk_insert(writer->text, kept[c].text);
    if (++writer->pending_rows == BATCH_ROWS)
        flush(writer, false);
}

bool result_writer_finish(ResultWriter *writer, GError **error) {
    if (!writer->error)
        flush(writer, true);
    if (!writer->error)
        return true;
    g_propagate_error(error, g_error_copy(writer->error));
    return false;
}
