#include "core/data/gene_sets.h"

static void free_set(void *data) {
    GeneSet *set = data;
    g_free(set->name);
    g_free(set->description);
    g_strfreev(set->members);
    g_free(set);
}

GPtrArray *gene_sets_new(void) {
    return g_ptr_array_new_with_free_func(free_set);
}

void gene_sets_add(GPtrArray *sets, const char *name, const char *description, GStrv members) {
    GeneSet *set = g_new(GeneSet, 1);
    *set = (GeneSet){g_strdup(name), g_strdup(description), members};
    g_ptr_array_add(sets, set);
}
