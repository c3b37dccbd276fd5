#include "core/sets/annotation.h"

#include <stdlib.h>

#include "core/base/text.h"

enum { EXAMPLES = 4 };

/* Of the smaller side. An array of a few thousand genes still matches several times as many. */
static const double least_matching_share = 0.02;

static int compare_numbers(const void *left, const void *right) {
    size_t a = *(const size_t *)left, b = *(const size_t *)right;
    return (a > b) - (a < b);
}

/* `numbers` maps a key to its symbol's number plus one. Unmatched members go into `strangers`. */
static MatchedSet match_set(const GeneSet *set, GHashTable *numbers, GHashTable *strangers) {
    size_t *members = g_new(size_t, g_strv_length(set->members) + 1), count = 0, size = 0;
    for (char **member = set->members; *member; member++) {
        size_t number = GPOINTER_TO_SIZE(g_hash_table_lookup(numbers, *member));
        if (!number && !g_hash_table_contains(strangers, *member)) {
            g_autofree char *key = gene_key(*member);
            number = GPOINTER_TO_SIZE(g_hash_table_lookup(numbers, key));
            if (!number)
                g_hash_table_add(strangers, *member);
        }
        if (number)
            members[count++] = number - 1;
    }
    qsort(members, count, sizeof *members, compare_numbers);
    for (size_t i = 0; i < count; i++)
        if (size == 0 || members[i] != members[size - 1])
            members[size++] = members[i];
    return (MatchedSet){set->name, size, members};
}

static bool refuse_mismatch(const Annotation *annotation, const GPtrArray *collection,
                            GError **error) {
    const char *ours[EXAMPLES];
    size_t shown = MIN(EXAMPLES, annotation->symbol_count);
    for (size_t i = 0; i < shown; i++)
        ours[i] = annotation->symbols[i];
    const char *theirs[EXAMPLES];
    size_t found = 0;
    for (size_t i = 0; i < collection->len; i++) {
        const GeneSet *set = collection->pdata[i];
        for (char **member = set->members; *member && found < EXAMPLES; member++)
            theirs[found++] = *member;
    }
    g_autofree char *our_names = text_list(ours, shown, EXAMPLES);
    g_autofree char *their_names = text_list(theirs, found, EXAMPLES);
    return fail_field(error, "gene_sets",
                      "Only %zu of the job's %zu genes occur in the gene sets, so the two seem to "
                      "name genes differently. The job has %s; the gene sets have %s. Upload the "
                      "data set with a `genes` file that gives each row's symbol, or use gene sets "
                      "with the same kind of id.",
                      annotation->annotated_count, annotation->symbol_count, our_names,
                      their_names);
}

Annotation *annotation_new(const Gene *genes, size_t gene_count, const GPtrArray *collection,
                           GError **error) {
    g_autoptr(Annotation) annotation = g_new(Annotation, 1);
    *annotation = (Annotation){.set_count = collection->len,
                               .symbol_of = g_new(size_t, gene_count),
                               .symbols = g_new(const char *, gene_count),
                               .annotated = g_new0(bool, gene_count),
                               .sets = g_new(MatchedSet, collection->len)};
    g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t row = 0; row < gene_count; row++) {
        char *key = gene_key(gene_symbol_or_id(&genes[row]));
        size_t number = GPOINTER_TO_SIZE(g_hash_table_lookup(numbers, key));
        if (!number) {
            annotation->symbols[annotation->symbol_count] = gene_symbol_or_id(&genes[row]);
            number = ++annotation->symbol_count;
        }
        g_hash_table_insert(numbers, key, GSIZE_TO_POINTER(number));
        annotation->symbol_of[row] = number - 1;
    }

    g_autoptr(GHashTable) strangers = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t s = 0; s < collection->len; s++) {
        MatchedSet set = annotation->sets[s] = match_set(collection->pdata[s], numbers, strangers);
        for (size_t i = 0; i < set.size; i++) {
            annotation->annotated_count += !annotation->annotated[set.members[i]];
            annotation->annotated[set.members[i]] = true;
        }
    }
    size_t matched = annotation->annotated_count;
    size_t smaller_side = MIN(annotation->symbol_count, matched + g_hash_table_size(strangers));
    if ((double)matched <= least_matching_share * (double)smaller_side) {
        refuse_mismatch(annotation, collection, error);
        return NULL;
    }
    return g_steal_pointer(&annotation);
}

void annotation_free(Annotation *annotation) {
    if (!annotation)
        return;
    for (size_t s = 0; s < annotation->set_count; s++)
        g_free(annotation->sets[s].members);
    g_free(annotation->sets);
    g_free(annotation->symbol_of);
    g_free(annotation->symbols);
    g_free(annotation->annotated);
    g_free(annotation);
}

size_t count_flagged(const MatchedSet *set, const bool *flags) {
    size_t count = 0;
    for (size_t i = 0; i < set->size; i++)
        count += flags[set->members[i]];
    return count;
}
