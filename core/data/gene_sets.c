#include "core/data/gene_sets.h"

#include <string.h>

static void free_set(void *data) {
    GeneSet *set = data;
    g_free(set->name);
    g_free(set->description);
    g_free(set->members);
    g_free(set);
}

GPtrArray *gene_sets_new(void) {
    return g_ptr_array_new_with_free_func(free_set);
}

/* The texts follow the pointers in one allocation, as a collection has a million of them. */
static char **split_members(const char *joined) {
    size_t count = 1, size = strlen(joined) + 1;
    for (size_t i = 0; i < size; i++)
        count += joined[i] == '\t';
    char **members = g_malloc0((count + 1) * sizeof *members + size);
    char *rest = memcpy(members + count + 1, joined, size);
    for (size_t i = 0; i < count && *joined; i++)
        members[i] = strsep(&rest, "\t");
    return members;
}

void gene_sets_add(GPtrArray *sets, const char *name, const char *description,
                   const char *members) {
    GeneSet *set = g_new(GeneSet, 1);
    *set = (GeneSet){g_strdup(name), g_strdup(description), split_members(members)};
    g_ptr_array_add(sets, set);
}
