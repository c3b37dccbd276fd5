#include "server/store/matrices.h"

#include <string.h>

#include "core/base/text.h"
#include "core/data/packing.h"
#include "server/store/parts.h"

/* Each part of a matrix that is loaded takes a connection. */
enum { MOST_PARTS = 4, LEAST_PART_CELLS = 1 << 18 };

/* Goes through a matrix's rows, forwards. */
typedef struct {
    Transaction *transaction;
    Query *blocks;
    SqlValue dataset;
    size_t sample_count;
    size_t gene; /* the row at `rest` */
    const uint8_t *rest;
    size_t rest_size;
} RowReader;

static RowReader reader_new(Transaction *transaction, const char *dataset) {
    return (RowReader){
        transaction,
        query_prepare(transaction, "SELECT first_gene, cells FROM matrix_blocks WHERE dataset = ?"
                                   " AND first_gene <= ? ORDER BY first_gene DESC LIMIT 1"),
        sql_id(dataset),
        query_one_integer(query_new(transaction, "SELECT sample_count FROM datasets WHERE id = ?",
                                    sql_id(dataset)))};
}

static void reader_clear(RowReader *reader) {
    query_free(reader->blocks);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RowReader, reader_clear)

/* The packed row of `gene`, if it is in the rest of the block at hand. */
static const uint8_t *find_in_block(RowReader *reader, size_t gene) {
    for (size_t size;
         (size = packed_size(reader->rest, reader->rest_size, reader->sample_count));) {
        if (reader->gene == gene)
            return reader->rest;
        reader->gene++;
        reader->rest += size;
        reader->rest_size -= size;
    }
    return nullptr;
}

static bool read_row(RowReader *reader, size_t gene, const size_t *columns, size_t count,
                     double *values) {
    const uint8_t *row = find_in_block(reader, gene);
    if (!row && query_run(reader->blocks, reader->dataset, sql_integer(gene))) {
        reader->gene = query_integer(reader->blocks, 0);
        reader->rest = query_blob(reader->blocks, 1, &reader->rest_size);
        row = find_in_block(reader, gene);
    }
    if (!row)
        return fail(transaction_error(reader->transaction), ERROR_INTERNAL,
                    "The stored matrix is damaged. Upload it again, or restore a backup.");
    unpack_row(row, columns, count, values);
    return true;
}

static size_t select_gene_count(Transaction *transaction, const char *dataset) {
    require_dataset(transaction, dataset);
    return query_one_integer(
        query_new(transaction, "SELECT gene_count FROM datasets WHERE id = ?", sql_id(dataset)));
}

size_t matrices_gene_count(Store *store, const char *dataset, GError **error) {
    g_autoptr(Transaction) transaction = transaction_begin(store, READ);
    size_t count = select_gene_count(transaction, dataset);
    return transaction_end(transaction, error) ? count : 0;
}

static void load_genes(Transaction *transaction, const char *dataset, Matrix *matrix) {
    g_autoptr(Query) query = query_new(
        transaction, "SELECT name, id, symbol FROM genes WHERE dataset = ? ORDER BY position",
        sql_id(dataset));
    for (size_t g = 0; g < matrix->gene_count && query_next(query); g++)
        matrix->genes[g] = (Gene){matrix_text(matrix, query_text(query, 0)),
                                  matrix_text(matrix, query_text(query, 1)),
                                  matrix_text(matrix, query_text(query, 2))};
}

typedef struct {
    Store *store;
    const char *dataset;
    const size_t *columns;
    Matrix *matrix;
    size_t part_count;
    GError *errors[1 + MOST_PARTS];
} Loading;

static void load_values(Transaction *transaction, const Loading *loading, size_t part) {
    Matrix *matrix = loading->matrix;
    g_auto(RowReader) reader = reader_new(transaction, loading->dataset);
    size_t end = matrix->gene_count * (part + 1) / loading->part_count;
    for (size_t g = matrix->gene_count * part / loading->part_count; g < end; g++)
        if (!read_row(&reader, g, loading->columns, matrix->sample_count, matrix_row(matrix, g)))
            return;
}

/* A data set never changes, so the steps need not share a transaction. */
static void load_step(void *context, size_t step, [[maybe_unused]] int worker) {
    Loading *loading = context;
    g_autoptr(Transaction) transaction = transaction_begin(loading->store, READ);
    require_dataset(transaction, loading->dataset);
    if (step == 0)
        load_genes(transaction, loading->dataset, loading->matrix);
    else
        load_values(transaction, loading, step - 1);
    transaction_end(transaction, &loading->errors[step]);
}

/* With its samples' names only. */
static Matrix *empty_matrix(const Loading *loading, size_t count, GError **error) {
    const size_t *columns = loading->columns;
    g_autoptr(Transaction) transaction = transaction_begin(loading->store, READ);
    size_t gene_count = select_gene_count(transaction, loading->dataset);
    g_autoptr(json_t) names = select_sample_names(transaction, loading->dataset);
    g_autoptr(Matrix) matrix = matrix_new(gene_count, columns ? count : json_array_size(names),
                                          transaction_error(transaction));
    for (size_t s = 0; matrix && s < matrix->sample_count; s++)
        matrix->samples[s] =
            matrix_text(matrix, json_string_value(json_array_get(names, columns ? columns[s] : s)));
    return transaction_end(transaction, error) ? g_steal_pointer(&matrix) : nullptr;
}

Matrix *matrices_load(Store *store, const char *dataset, const size_t *columns, size_t count,
                      Task task, GError **error) {
    Loading loading = {store, dataset, columns};
    g_autoptr(Matrix) matrix = loading.matrix = empty_matrix(&loading, count, error);
    if (!matrix)
        return nullptr;
    size_t cells = matrix->gene_count * matrix->sample_count;
    loading.part_count = MIN((cells + LEAST_PART_CELLS - 1) / LEAST_PART_CELLS, MOST_PARTS);
    bool loaded =
        parallel_for(task_part(task, 0, 0), 1 + loading.part_count, load_step, &loading, error);
    for (size_t step = 0; step <= loading.part_count; step++) {
        g_autoptr(GError) failure = loading.errors[step];
        if (failure && loaded) {
            g_propagate_error(error, g_steal_pointer(&failure));
            loaded = false;
        }
    }
    return loaded ? g_steal_pointer(&matrix) : nullptr;
}

/* Replaces the `position` of each of `genes`, which rise, by its first values. */
static void add_values(Transaction *transaction, const char *dataset, json_t *genes,
                       size_t sample_limit) {
    g_auto(RowReader) reader = reader_new(transaction, dataset);
    size_t count = MIN(sample_limit, reader.sample_count);
    g_autofree double *values = g_new(double, count);
    for (size_t i = 0; i < json_array_size(genes); i++) {
        json_t *gene = json_array_get(genes, i);
        if (count &&
            !read_row(&reader, (size_t)member_number(gene, "position"), nullptr, count, values))
            return;
        json_object_del(gene, "position");
        json_object_set_new(gene, "values", json_from_numbers(values, count));
    }
}

#define SELECT_GENES "SELECT name AS gene, symbol, position FROM genes"

static void refuse_unless_one(Transaction *transaction, const json_t *rows, const char *gene) {
    size_t count = json_array_size(rows);
    g_autofree const char **names = g_new(const char *, count);
    for (size_t i = 0; i < count; i++)
        names[i] = member_text(json_array_get(rows, i), "gene");
    g_autofree char *list = text_list(names, count, 10);
    if (count == 0)
        fail(transaction_error(transaction), ERROR_NOT_FOUND,
             "The data set has no row with the id or symbol \"%.80s\".", gene);
    else if (count > 1)
        fail_field(transaction_error(transaction), "gene",
                   "\"%s\" stands for %zu rows. Ask for one of them: %s.", gene, count, list);
}

json_t *matrices_gene(Store *store, const char *dataset, const char *gene, GError **error) {
    g_autoptr(Transaction) transaction = transaction_begin(store, READ);
    require_dataset(transaction, dataset);
    g_autoptr(json_t) rows =
        query_objects(query_new(transaction, SELECT_GENES " WHERE dataset = ? AND name = ?",
                                sql_id(dataset), sql_text(gene)));
    if (json_array_size(rows) == 0) {
        json_decref(rows);
        rows = query_objects(query_new(transaction,
                                       SELECT_GENES " WHERE dataset = ? AND " GENE_MATCHES,
                                       sql_id(dataset), sql_text(gene)));
    }
    refuse_unless_one(transaction, rows, gene);
    json_t *row = json_incref(json_array_get(rows, 0));
    json_object_set_new(row, "samples", select_sample_names(transaction, dataset));
    add_values(transaction, dataset, rows, G_MAXSIZE);
    return transaction_yield(transaction, row, error);
}

/* Finds `text` anywhere. The caller frees it. */
static char *like_pattern(const char *text) {
    GString *pattern = g_string_new("%");
    for (; *text; text++) {
        if (strchr("%_\\", *text))
            g_string_append_c(pattern, '\\');
        g_string_append_c(pattern, *text);
    }
    return g_string_free(g_string_append_c(pattern, '%'), FALSE);
}

#define GENE_SEARCH                                                                                \
    " WHERE dataset = ?1 AND (name LIKE ?2 ESCAPE '\\' OR symbol LIKE ?2 ESCAPE '\\')"

json_t *matrices_genes(Store *store, const char *dataset, const char *search, size_t sample_limit,
                       Page page, GError **error) {
    g_autofree char *pattern = like_pattern(search ? search : "");
    g_autoptr(Transaction) transaction = transaction_begin(store, READ);
    require_dataset(transaction, dataset);
    json_t *items = query_objects(query_new(
        transaction, SELECT_GENES GENE_SEARCH " ORDER BY position LIMIT ?3 OFFSET ?4",
        sql_id(dataset), sql_text(pattern), sql_integer(page.limit), sql_integer(page.offset)));
    add_values(transaction, dataset, items, sample_limit);
    size_t total = query_one_integer(query_new(
        transaction, "SELECT count(*) FROM genes" GENE_SEARCH, sql_id(dataset), sql_text(pattern)));
    return transaction_yield(transaction, page_document(items, total, page), error);
}
