#include "core/data/gene_index.h"

#include <stdint.h>
#include <string.h>

/* `first` maps a key to its first row plus one, and `next` chains the others. */
typedef struct {
    GHashTable *first;
    size_t *next;
} Chains;

struct GeneIndex {
    GHashTable *names;
    Chains ids, symbols;
};

static size_t row_in(GHashTable *table, const char *key) {
    return GPOINTER_TO_SIZE(g_hash_table_lookup(table, key)) - 1;
}

static Chains chains_new(const Gene *genes, size_t count, bool by_symbol) {
    Chains chains = {g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr),
                     g_new(size_t, count)};
    for (size_t row = count; row-- > 0;) {
        char *key = gene_key(by_symbol ? gene_symbol_or_id(&genes[row]) : genes[row].id);
        chains.next[row] = row_in(chains.first, key);
        g_hash_table_insert(chains.first, key, GSIZE_TO_POINTER(row + 1));
    }
    return chains;
}

static bool chains_find(Chains chains, const char *name, GArray *rows) {
    g_autofree char *key = gene_key(name);
    size_t first = row_in(chains.first, key);
    for (size_t row = first; row != NO_ROW; row = chains.next[row])
        g_array_append_val(rows, row);
    return first != NO_ROW;
}

GeneIndex *gene_index_new(const Gene *genes, size_t count) {
    GeneIndex *index = g_new(GeneIndex, 1);
    *index = (GeneIndex){g_hash_table_new(g_str_hash, g_str_equal), chains_new(genes, count, false),
                         chains_new(genes, count, true)};
    for (size_t row = 0; row < count; row++)
        g_hash_table_insert(index->names, (void *)genes[row].name, GSIZE_TO_POINTER(row + 1));
    return index;
}

void gene_index_free(GeneIndex *index) {
    if (!index)
        return;
    g_hash_table_unref(index->names);
    g_hash_table_unref(index->ids.first);
    g_hash_table_unref(index->symbols.first);
    g_free(index->ids.next);
    g_free(index->symbols.next);
    g_free(index);
}

size_t gene_index_row(const GeneIndex *index, const char *name) {
    return row_in(index->names, name);
}

size_t gene_index_first_of(const GeneIndex *index, const char *symbol) {
    g_autofree char *key = gene_key(symbol);
    return row_in(index->symbols.first, key);
}

bool gene_index_by_symbol(const GeneIndex *index, const char *symbol, GArray *rows) {
    return chains_find(index->symbols, symbol, rows);
}

bool gene_index_by_any_name(const GeneIndex *index, const char *name, GArray *rows) {
    size_t row = gene_index_row(index, name);
    if (row == NO_ROW)
        return chains_find(index->ids, name, rows) || chains_find(index->symbols, name, rows);
    g_array_append_val(rows, row);
    return true;
}

char *gene_id_of(const char *name) {
    const char *suffix = strrchr(name, '~');
    bool repeat =
        suffix && g_ascii_string_to_unsigned(suffix + 1, 10, 2, G_MAXUINT, nullptr, nullptr);
    return repeat ? g_strndup(name, suffix - name) : g_strdup(name);
}
