/* Only descriptors' names go into the SQL here; whatever a user typed is a bound value. */
#include "server/store/results.h"

#include "server/store/parts.h"

/* The FROM and WHERE of a selection, and their values. */
typedef struct {
    GString *sql;
    SqlValue values[1 + MAX_FILTERS];
    size_t value_count;
    GStringChunk *text;
} Source;

static void source_clear(Source *source) {
    g_string_free(source->sql, TRUE);
    g_string_chunk_free(source->text);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Source, source_clear)

static SqlValue kept_text(Source *source, const char *text) {
    return sql_text(g_string_chunk_insert(source->text, text));
}

static bool has_type(const ResultTable *table, ColumnType type) {
    for (const Column *column = table->columns; column->name; column++)
        if (column->type == type)
            return true;
    return false;
}

static void append_gene_filter(GString *sql, const ResultTable *table) {
    bool by_name = has_type(table, COLUMN_GENE);
    for (const Column *column = table->columns; column->name; column++) {
        if (column->type == COLUMN_GENE)
            g_string_append_printf(sql,
                                   " OR \"%s\" IN (SELECT name FROM genes WHERE dataset ="
                                   " (SELECT dataset FROM jobs WHERE id = ?1) AND " GENE_MATCHES
                                   ")",
                                   column->name);
        else if (column->type == COLUMN_SYMBOL && !by_name)
            g_string_append_printf(sql, " OR gene_key(\"%s\") = gene_key(:gene)", column->name);
    }
}

static void append_filter(Source *source, const ResultTable *table, const Filter *filter) {
    SqlValue *value = &source->values[source->value_count++];
    size_t place = source->value_count;
    if (filter->kind == FILTER_GENE) {
        *value = kept_text(source, filter->value.text);
        append_gene_filter(source->sql, table);
    } else if (filter->kind == FILTER_SEARCH) {
        g_autofree char *pattern = like_pattern(filter->value.text);
        *value = kept_text(source, pattern);
        for (const Column *column = table->columns; column->name; column++)
            if (column_is_text(column))
                g_string_append_printf(source->sql, " OR \"%s\" LIKE ?%zu ESCAPE '\\'",
                                       column->name, place);
    } else if (filter->kind == FILTER_EQUAL) {
        *value = kept_text(source, filter->value.text);
        g_string_append_printf(source->sql, " OR \"%s\" = ?%zu COLLATE NOCASE",
                               filter->column->name, place);
    } else {
        *value = sql_real(filter->value.number);
        g_string_append_printf(source->sql, " OR \"%s\" %s ?%zu", filter->column->name,
                               filter->kind == FILTER_AT_LEAST ? ">=" : "<=", place);
    }
}

static Source source_of(const Selection *selection) {
    Source source = {g_string_new(NULL), {sql_id(selection->job)}, 1, g_string_chunk_new(256)};
    g_string_printf(source.sql, " FROM %s WHERE job = ?1", selection->table->storage);
    for (size_t f = 0; f < selection->filter_count; f++) {
        g_string_append(source.sql, " AND (0");
        append_filter(&source, selection->table, &selection->filters[f]);
        g_string_append_c(source.sql, ')');
    }
    return source;
}

static Query *select_from(Transaction *transaction, const Source *source, const char *columns,
                          const char *ending) {
    g_autofree char *sql = g_strconcat("SELECT ", columns, source->sql->str, ending, NULL);
    return query_bind(query_prepare(transaction, sql), source->values, source->value_count);
}

static char *column_list(const ResultTable *table) {
    GString *list = g_string_new(NULL);
    for (const Column *column = table->columns; column->name; column++)
        g_string_append_printf(list, "%s\"%s\"", list->len ? ", " : "", column->name);
    return g_string_free(list, FALSE);
}

static char *order_of(const Selection *selection) {
    if (!selection->sort)
        return g_strdup(" ORDER BY position");
    return g_strdup_printf(" ORDER BY \"%s\" %s NULLS LAST, position", selection->sort->name,
                           selection->descending ? "DESC" : "ASC");
}

/* Sorts positions and not whole rows, which is several times less to move. */
static json_t *select_page(Transaction *transaction, const Selection *selection,
                           const Source *source, Page page) {
    g_autofree char *order = order_of(selection);
    g_autofree char *ending =
        g_strdup_printf("%s LIMIT %zu OFFSET %zu", order, page.limit, page.offset);
    g_autofree char *columns = column_list(selection->table);
    g_autofree char *row_sql = g_strdup_printf("SELECT %s FROM %s WHERE job = ? AND position = ?",
                                               columns, selection->table->storage);
    g_autoptr(Query) positions = select_from(transaction, source, "position", ending);
    g_autoptr(Query) row = query_prepare(transaction, row_sql);
    json_t *items = json_array();
    while (query_next(positions))
        if (query_run(row, source->values[0], sql_integer(query_integer(positions, 0))))
            json_array_append_new(items, query_object(row));
    return items;
}

json_t *results_page(Store *store, const Selection *selection, Page page, GError **error) {
    g_auto(Source) source = source_of(selection);
    g_autoptr(Transaction) transaction = transaction_begin(store, READ);
    require_results(transaction, selection->job);
    json_t *items = select_page(transaction, selection, &source, page);
    size_t found = json_array_size(items), total = page.offset + found;
    /* A page that ends the list has counted it, and so has an unfiltered table's last position. */
    if (found == page.limit || (found == 0 && page.offset > 0))
        total = query_one_integer(select_from(
            transaction, &source, selection->filter_count ? "count(*)" : "max(position) + 1", ""));
    return transaction_yield(transaction, page_document(items, total, page), error);
}

struct ResultCursor {
    const ResultTable *table;
    Source source;
    Transaction *transaction;
    Query *query; /* NULL after the last row */
    Cell *cells;
};

static void finish(ResultCursor *cursor, GError **error) {
    g_clear_pointer(&cursor->query, query_free);
    transaction_end(cursor->transaction, error);
}

ResultCursor *results_open(Store *store, const Selection *selection, GError **error) {
    g_autoptr(ResultCursor) cursor = g_new(ResultCursor, 1);
    *cursor = (ResultCursor){.table = selection->table,
                             .source = source_of(selection),
                             .transaction = transaction_begin(store, READ),
                             .cells = g_new(Cell, table_width(selection->table))};
    if (!require_results(cursor->transaction, selection->job)) {
        finish(cursor, error);
        return NULL;
    }
    g_autofree char *columns = column_list(selection->table);
    g_autofree char *order = order_of(selection);
    cursor->query = select_from(cursor->transaction, &cursor->source, columns, order);
    return g_steal_pointer(&cursor);
}

const Cell *results_next(ResultCursor *cursor, GError **error) {
    if (!cursor->query)
        return NULL;
    if (!query_next(cursor->query)) {
        finish(cursor, error);
        return NULL;
    }
    for (int c = 0; cursor->table->columns[c].name; c++)
        cursor->cells[c] = column_is_text(&cursor->table->columns[c])
                               ? text_cell(query_text(cursor->query, c))
                               : number_cell(query_real(cursor->query, c));
    return cursor->cells;
}

void results_close(ResultCursor *cursor) {
    if (!cursor)
        return;
    g_clear_pointer(&cursor->query, query_free);
    transaction_free(cursor->transaction);
    source_clear(&cursor->source);
    g_free(cursor->cells);
    g_free(cursor);
}
