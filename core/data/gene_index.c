#include "core/data/gene_index.h"

#include <stdint.h>
#include <string.h>

/* `first` maps a key to its first row plus one, and `next` chains the others. They cost more than
 * the names and are seldom needed, so they are made at their first use. */
typedef struct {
    bool by_symbol;
    GHashTable *first;
    size_t *next;
} Chains;

struct GeneIndex {
    const Gene *genes;
    size_t count;
    GHashTable *names;
    Chains ids, symbols;
};

static size_t row_in(GHashTable *table, const char *key) {
    return GPOINTER_TO_SIZE(g_hash_table_lookup(table, key)) - 1;
}

static void link_rows(const GeneIndex *index, Chains *chains) {
    chains->first = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    chains->next = g_new(size_t, index->count);
    for (size_t row = index->count; row-- > 0;) {
        const Gene *gene = &index->genes[row];
        char *key = gene_key(chains->by_symbol ? gene_symbol_or_id(gene) : gene->id);
        chains->next[row] = row_in(chains->first, key);
        g_hash_table_insert(chains->first, key, GSIZE_TO_POINTER(row + 1));
    }
}

static size_t first_row(const GeneIndex *index, Chains *chains, const char *name) {
    if (!chains->first)
        link_rows(index, chains);
    g_autofree char *key = gene_key(name);
    return row_in(chains->first, key);
}

static bool find_rows(const GeneIndex *index, Chains *chains, const char *name, GArray *rows) {
    size_t first = first_row(index, chains, name);
    for (size_t row = first; row != NO_ROW; row = chains->next[row])
        g_array_append_val(rows, row);
    return first != NO_ROW;
}

GeneIndex *gene_index_new(const Gene *genes, size_t count) {
    GeneIndex *index = g_new(GeneIndex, 1);
    *index = (GeneIndex){genes, count, g_hash_table_new(g_str_hash, g_str_equal),
                         .symbols = {.by_symbol = true}};
    for (size_t row = 0; row < count; row++)
        g_hash_table_insert(index->names, (void *)genes[row].name, GSIZE_TO_POINTER(row + 1));
    return index;
}

void gene_index_free(GeneIndex *index) {
    if (!index)
        return;
    g_hash_table_unref(index->names);
    g_clear_pointer(&index->ids.first, g_hash_table_unref);
    g_clear_pointer(&index->symbols.first, g_hash_table_unref);
    g_free(index->ids.next);
    g_free(index->symbols.next);
    g_free(index);
}

size_t gene_index_row(const GeneIndex *index, const char *name) {
    return row_in(index->names, name);
}

size_t gene_index_first_of(GeneIndex *index, const char *symbol) {
    return first_row(index, &index->symbols, symbol);
}

bool gene_index_by_symbol(GeneIndex *index, const char *symbol, GArray *rows) {
    return find_rows(index, &index->symbols, symbol, rows);
}

bool gene_index_by_any_name(GeneIndex *index, const char *name, GArray *rows) {
    size_t row = gene_index_row(index, name);
    if (row == NO_ROW)
        return find_rows(index, &index->ids, name, rows) || gene_index_by_symbol(index, name, rows);
    g_array_append_val(rows, row);
    return true;
}

char *gene_id_of(const char *name) {
    const char *suffix = strrchr(name, '~');
    bool repeat =
        suffix && g_ascii_string_to_unsigned(suffix + 1, 10, 2, G_MAXUINT, nullptr, nullptr);
    return repeat ? g_strndup(name, suffix - name) : g_strdup(name);
}
