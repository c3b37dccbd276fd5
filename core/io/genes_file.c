/* A table of row ids and symbols: one made by hand, a GEO platform, NCBI's or BioMart's annotation,
 * or a Xena probe map. */
#include <string.h>

#include "core/base/text.h"
#include "core/io/formats.h"
#include "core/io/text_table.h"
#include "core/io/vocabulary.h"

static bool is_id(GHashTable *keys, const char *cell) {
    g_autofree char *key = gene_key(cell);
    return *cell && g_hash_table_contains(keys, key);
}

static bool names_a_gene(const Row *row, const void *keys) {
    return is_id((GHashTable *)keys, row->cells[0]) || is_id((GHashTable *)keys, row_cell(row, 1));
}

static size_t symbol_column(const TextTable *text, size_t id_column) {
    size_t chosen = text->column_count == 2 || !text->header ? id_column == 0 : NO_COLUMN;
    int best = 0;
    for (size_t c = 0; c < text->column_count; c++) {
        int preference = symbol_preference(text_table_name(text, c));
        /* The ids may be symbols themselves, but only a column that says so shows it. */
        if (preference > best && (c != id_column || preference >= symbol_preference("symbols"))) {
            best = preference;
            chosen = c;
        }
    }
    return chosen < text->column_count ? chosen : NO_COLUMN;
}

/* The first column that has most of the ids, else the one that has the most. */
static size_t id_column(const TextTable *text, GHashTable *keys) {
    size_t chosen = NO_COLUMN, best = 0;
    for (size_t c = 0; c < text->column_count && 2 * best <= g_hash_table_size(keys); c++) {
        size_t found = 0;
        for (size_t r = 0; r < text->rows->len && 2 * found <= g_hash_table_size(keys); r++)
            found +=
                c < row_at(text->rows, r)->extent && is_id(keys, row_at(text->rows, r)->cells[c]);
        if (found > best &&
            !(c == 0 && name_means(text_table_name(text, 0), MEANS_ROW_NUMBER) && text->header &&
              text->column_count > 2 && rows_are_numbered(text->rows, 0, 0))) {
            best = found;
            chosen = c;
        }
    }
    return chosen;
}

typedef struct {
    GPtrArray *rows;           /* the first that gives each id a symbol */
    GHashTable *exact, *loose; /* those, by their id and, once needed, by its gene_key */
    size_t ids, disputed;
} Index;

static void index_rows(const TextTable *text, size_t symbols, Index *index) {
    for (size_t r = 0; r < text->rows->len; r++) {
        Row *row = row_at(text->rows, r);
        const char *id = row_cell(row, index->ids), *symbol = row_cell(row, symbols);
        if (is_missing_word(symbol))
            continue;
        const Row *known = g_hash_table_lookup(index->exact, id);
        if (known) {
            index->disputed += strcmp(row_cell(known, symbols), symbol) != 0;
            continue;
        }
        g_hash_table_insert(index->exact, (void *)id, row);
        g_ptr_array_add(index->rows, row);
    }
}

/* Backwards, so that the first row with a key stays. */
static void index_loosely(const Index *index) {
    for (size_t r = index->rows->len; r-- > 0;) {
        Row *row = row_at(index->rows, r);
        g_hash_table_insert(index->loose, gene_key(row_cell(row, index->ids)), row);
    }
}

static const Row *find_row(const Index *index, const char *id) {
    const Row *row = g_hash_table_lookup(index->exact, id);
    if (row)
        return row;
    if (g_hash_table_size(index->loose) == 0)
        index_loosely(index);
    g_autofree char *key = gene_key(id);
    return g_hash_table_lookup(index->loose, key);
}

static bool give_symbols(const Table *table, const TextTable *text, size_t ids, size_t symbols,
                         Matrix *matrix, GError **error) {
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    g_autoptr(GHashTable) exact = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) loose = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    Index index = {rows, exact, loose, ids};
    index_rows(text, symbols, &index);
    size_t given = 0;
    for (Gene *gene = matrix->genes; gene < matrix->genes + matrix->gene_count; gene++) {
        const Row *row = *gene->id ? find_row(&index, gene->id) : nullptr;
        if (!row)
            continue;
        if (!table_check_text(table, row->line, row->cells[symbols], error))
            return false;
        gene->symbol = matrix_text(matrix, row->cells[symbols]);
        given++;
    }
    if (given < matrix->gene_count)
        report_note(table->report, "%s has a symbol for %zu of the %zu rows.", table->name, given,
                    matrix->gene_count);
    if (index.disputed > 0)
        report_note(table->report, "%s gives an id another symbol %zu time%s; its first was kept.",
                    table->name, index.disputed, plural(index.disputed));
    return true;
}

bool read_genes_file(Table *table, Matrix *matrix, GError **error) {
    g_autoptr(GHashTable) keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    for (size_t g = 0; g < matrix->gene_count; g++)
        g_hash_table_add(keys, gene_key(matrix->genes[g].id));
    g_auto(TextTable) text = {};
    if (!text_table_read(table, names_a_gene, keys, &text, error))
        return false;
    size_t ids = id_column(&text, keys);
    if (ids == NO_COLUMN)
        return fail(error, ERROR_INVALID,
                    "%s has no ids in common with the matrix, whose first row is \"%.60s\". Give a "
                    "table with those ids and a column \"symbol\".",
                    table->name, matrix->genes[0].id);
    size_t symbols = symbol_column(&text, ids);
    if (symbols == NO_COLUMN)
        return fail(error, ERROR_INVALID,
                    "%s has no column of gene symbols. Name that column \"symbol\".", table->name);
    return give_symbols(table, &text, ids, symbols, matrix, error);
}
