#include "server/store/result_index.h"

#include <stdlib.h>
#include <string.h>

struct IndexWriter {
    const ResultTable *table;
    SqlValue job;
    size_t row_count;
    GHashTable *codes; /* text to its code + 1 */
    GPtrArray *texts;  /* by code */
    GStringChunk *pool;
};

IndexWriter *index_writer_new(const ResultTable *table, SqlValue job) {
    IndexWriter *writer = g_new(IndexWriter, 1);
    *writer = (IndexWriter){.table = table,
                            .job = job,
                            .codes = g_hash_table_new(g_str_hash, g_str_equal),
                            .texts = g_ptr_array_new(),
                            .pool = g_string_chunk_new(1 << 16)};
    return writer;
}

void index_writer_free(IndexWriter *writer) {
    g_hash_table_unref(writer->codes);
    g_ptr_array_unref(writer->texts);
    g_string_chunk_free(writer->pool);
    g_free(writer);
}

static double code_of(IndexWriter *writer, const char *text) {
    if (!text)
        return NAN;
    unsigned known = GPOINTER_TO_UINT(g_hash_table_lookup(writer->codes, text));
    if (known)
        return known - 1;
    char *kept = g_string_chunk_insert(writer->pool, text);
    g_ptr_array_add(writer->texts, kept);
    g_hash_table_insert(writer->codes, kept, GUINT_TO_POINTER(writer->texts->len));
    return writer->texts->len - 1;
}

void index_writer_add(IndexWriter *writer, Transaction *transaction, const Cell *cells,
                      size_t row_count) {
    const ResultTable *table = writer->table;
    size_t width = table_width(table);
    g_autofree double *keys = g_new(double, row_count);
    for (size_t c = 0; c < width && row_count; c++) {
        for (size_t row = 0; row < row_count; row++) {
            Cell cell = cells[row * width + c];
            keys[row] =
                column_is_text(&table->columns[c]) ? code_of(writer, cell.text) : cell.number;
        }
        sql_run(transaction, "INSERT INTO result_keys VALUES (?, ?, ?, ?, ?)", writer->job,
                sql_text(table->name), sql_text(table->columns[c].name),
                sql_integer(writer->row_count), sql_blob(keys, row_count * sizeof *keys));
    }
    writer->row_count += row_count;
}

static int compare_codes(const void *left, const void *right, void *texts) {
    const char *a = ((char **)texts)[*(const uint32_t *)left];
    const char *b = ((char **)texts)[*(const uint32_t *)right];
    int order = g_ascii_strcasecmp(a, b);
    return order ? order : strcmp(a, b);
}

void index_writer_finish(IndexWriter *writer, Transaction *transaction) {
    uint32_t count = writer->texts->len;
    g_autofree uint32_t *codes = g_new(uint32_t, count + 1);
    g_autofree uint32_t *ranks = g_new(uint32_t, count + 1);
    g_autoptr(GString) texts = g_string_new(nullptr);
    for (uint32_t code = 0; code < count; code++) {
        codes[code] = code;
        g_string_append_c(g_string_append(texts, writer->texts->pdata[code]), '\0');
    }
    qsort_r(codes, count, sizeof *codes, compare_codes, writer->texts->pdata);
    for (uint32_t rank = 0; rank < count; rank++)
        ranks[codes[rank]] = rank;
    sql_run(transaction, "INSERT INTO result_texts VALUES (?, ?, ?, ?, ?)", writer->job,
            sql_text(writer->table->name), sql_integer(writer->row_count),
            sql_blob(ranks, count * sizeof *ranks), sql_blob(texts->str, texts->len));
}
