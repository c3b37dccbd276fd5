#include "server/http/set_filter.h"

#include <string.h>

#include "core/data/gene_index.h"
#include "core/data/matrix.h"
#include "server/store/collections.h"

struct SetFilter {
    GHashTable *members; /* the keys of the set's genes */
    GHashTable *judged;  /* each gene seen so far, to its key among those, or nullptr */
};

static SetFilter *filter_of(const GeneSet *set) {
    SetFilter *filter = g_new(SetFilter, 1);
    *filter = (SetFilter){g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr),
                          g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr)};
    for (char **member = set->members; *member; member++)
        g_hash_table_add(filter->members, gene_key(*member));
    return filter;
}

SetFilter *set_filter_new(Store *store, const char *collection, const char *name, GError **error) {
    g_autofree char *id =
        collection ? g_strdup(collection) : collections_with_set(store, name, error);
    g_autoptr(GPtrArray) sets = id ? collections_load(store, id, error) : nullptr;
    for (size_t s = 0; sets && s < sets->len; s++) {
        const GeneSet *set = sets->pdata[s];
        if (strcmp(set->name, name) == 0)
            return filter_of(set);
    }
    if (!*error)
        fail_field(
            error, "set",
            "set: there is no gene set \"%.200s\"%s%s. Give its name as a job's table `sets` "
            "shows it.",
            name, id ? " in collection " : "", id ? id : "");
    return nullptr;
}

void set_filter_free(SetFilter *filter) {
    g_hash_table_unref(filter->members);
    g_hash_table_unref(filter->judged);
    g_free(filter);
}

bool set_filter_passes(SetFilter *filter, const char *gene, const char *symbol) {
    void *member;
    if (!g_hash_table_lookup_extended(filter->judged, gene, nullptr, &member)) {
        g_autofree char *id = gene_id_of(gene), *key = gene_key(symbol ? symbol : id);
        member = g_hash_table_lookup(filter->members, key);
        g_hash_table_insert(filter->judged, g_strdup(gene), member);
    }
    return member;
}
