#include "core/sets/annotation.h"

#include <stdint.h>

#include "core/base/text.h"

enum { EXAMPLES = 4, WORD = 64 };

/* Of the smaller side. An array of a few thousand genes still matches several times as many. */
static const double LEAST_MATCHING_SHARE = 0.02;

/* `numbers` maps a key to its symbol's number plus one. Unmatched members go into `strangers`. */
static MatchedSet match_set(const GeneSet *set, GHashTable *numbers, GHashTable *strangers) {
    size_t *members = g_new(size_t, g_strv_length(set->members) + 1), size = 0;
    size_t words = g_hash_table_size(numbers) / WORD + 1;
    g_autofree uint64_t *held = g_new0(uint64_t, words);
    for (char **member = set->members; *member; member++) {
        size_t number = GPOINTER_TO_SIZE(g_hash_table_lookup(numbers, *member));
        if (!number && !g_hash_table_contains(strangers, *member)) {
            g_autofree char *key = gene_key(*member);
            number = GPOINTER_TO_SIZE(g_hash_table_lookup(numbers, key));
            if (!number)
                g_hash_table_add(strangers, *member);
        }
        if (number)
            held[(number - 1) / WORD] |= UINT64_C(1) << (number - 1) % WORD;
    }
    for (size_t word = 0; word < words; word++)
        for (uint64_t bits = held[word]; bits; bits &= bits - 1)
            members[size++] = word * WORD + __builtin_ctzll(bits);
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

static bool matches_enough(const Annotation *annotation, size_t side) {
    return (double)annotation->annotated_count > LEAST_MATCHING_SHARE * (double)side;
}

/* With `only_checking`, it stops at the set that makes a mismatch impossible. */
static Annotation *annotate(const Gene *genes, size_t gene_count, const GPtrArray *collection,
                            bool only_checking, GError **error) {
    g_autoptr(Annotation) annotation = g_new(Annotation, 1);
    *annotation = (Annotation){.symbol_of = g_new(size_t, gene_count),
                               .symbols = g_new(const char *, gene_count),
                               .annotated = g_new0(bool, gene_count),
                               .sets = g_new(MatchedSet, collection->len)};
    g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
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
        if (only_checking && matches_enough(annotation, annotation->symbol_count))
            break;
        MatchedSet set = annotation->sets[annotation->set_count++] =
            match_set(collection->pdata[s], numbers, strangers);
        for (size_t i = 0; i < set.size; i++) {
            annotation->annotated_count += !annotation->annotated[set.members[i]];
            annotation->annotated[set.members[i]] = true;
        }
    }
    size_t theirs = annotation->annotated_count + g_hash_table_size(strangers);
    if (!matches_enough(annotation, MIN(annotation->symbol_count, theirs))) {
        refuse_mismatch(annotation, collection, error);
        return nullptr;
    }
    return g_steal_pointer(&annotation);
}

Annotation *annotation_new(const Gene *genes, size_t gene_count, const GPtrArray *collection,
                           GError **error) {
    return annotate(genes, gene_count, collection, false, error);
}

bool annotation_check(const Gene *genes, size_t gene_count, const GPtrArray *collection,
                      GError **error) {
    g_autoptr(Annotation) annotation = annotate(genes, gene_count, collection, true, error);
    return annotation;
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
