#include "tests/support/check.h"

#include "core/base/random.h"
#include "core/sets/enrichment.h"
#include "core/sets/pathways.h"
#include "tests/support/staged.h"

static void add_set(GPtrArray *sets, const char *name, const char *members) {
    g_autofree char *with_tabs = g_strdelimit(g_strdup(members), " ", '\t');
    gene_sets_add(sets, name, nullptr, with_tabs);
}

/* Sets of 2 to `largest` of the genes g0, g1, ... */
static GPtrArray *random_sets(size_t count, size_t genes, size_t largest, Random *random) {
    GPtrArray *sets = gene_sets_new();
    for (size_t s = 0; s < count; s++) {
        size_t size = 2 + random_below(random, largest - 1);
        g_autoptr(GString) members = g_string_new("");
        for (size_t i = 0; i < size; i++)
            g_string_append_printf(members, "%sg%zu", i ? " " : "", random_below(random, genes));
        add_set(sets, "set", members->str);
    }
    return sets;
}

static GArray *items_of(const Item *items, size_t count) {
    return g_array_append_vals(g_array_new(false, false, sizeof(Item)), items, count);
}

/* The first five genes are hubs, and each hub's pairs stand together in the ranking. */
static GArray *pairs_with_hubs(size_t genes, Random *random) {
    GArray *pairs = items_of(nullptr, 0);
    for (uint32_t a = 0; a < genes; a++)
        for (uint32_t b = a + 1; b < genes; b++)
            if (random_uniform(random) < (a < 5 ? 0.8 : 0.03))
                g_array_append_vals(pairs, &(Item){a, b}, 1);
    return pairs;
}

TEST(enrichment_counts_each_annotated_symbol_once) {
    g_autoptr(Matrix) matrix = named_matrix(12, 1, nullptr);
    matrix->genes[10].symbol = "G0";
    g_autoptr(GPtrArray) sets = gene_sets_new();
    add_set(sets, "rest", "g4 g5 g6 g7 g8 g9");
    add_set(sets, "first", "G0 g0 g1 g2 g3 untested");
    add_set(sets, "tiny", "g0");
    g_autoptr(Annotation) annotation = annotation_new(matrix->genes, 12, sets, nullptr);
    assert_int_equal(annotation->symbol_count, 11);
    assert_int_equal(annotation->annotated_count, 10);

    bool chosen[11] = {[0] = true, [1] = true, [2] = true, [10] = true}, other[11] = {[4] = true};
    g_autoptr(GPtrArray) lists = g_ptr_array_new();
    for (size_t count = 1; count <= 2; count++) {
        g_ptr_array_add(lists, count == 1 ? chosen : other);
        g_autoptr(GArray) rows = enrich(annotation, lists, (SetSizes){2, 100}, (Task){}, nullptr);
        Enriched best = g_array_index(rows, Enriched, 0);
        assert_int_equal(rows->len, 2);
        assert_string_equal(best.set->name, "first");
        assert_int_equal(best.hits, 3);
        assert_near(best.expected, 1.2, 1e-12);
        assert_near(best.p, 4.0 / 120, 1e-12);
        assert_near(best.q, best.p * 2 * (double)count, 1e-12);
    }
}

TEST(sets_of_other_ids_are_refused_with_examples_of_both) {
    g_autoptr(Matrix) matrix = named_matrix(12, 1, nullptr);
    g_autoptr(GPtrArray) sets = gene_sets_new();
    add_set(sets, "entrez", "7157 1956");
    g_autoptr(GError) error = nullptr;
    assert_null(annotation_new(matrix->genes, 12, sets, &error));
    assert_contains(error->message, "\"g0\"");
    assert_contains(error->message, "\"7157\"");
}

TEST(lists_are_compared_over_what_both_could_hold) {
    bool all[6] = {1, 1, 1, 1, 1, 1}, five[6] = {1, 1, 1, 1, 1, 0};
    g_autoptr(GArray) a = items_of((Item[]){{0, 0}, {1, 1}, {1, 1}, {5, 5}}, 4);
    g_autoptr(GArray) b = items_of((Item[]){{1, 1}, {0, 0}, {2, 2}}, 3);
    Overlap genes = overlap_of((ItemList){a, all}, (ItemList){b, five}, 6, false);
    assert_true(genes.universe == 5 && genes.size_a == 2 && genes.size_b == 3 && genes.shared == 2);
    assert_near(genes.p, 3.0 / 10, 1e-12);

    g_autoptr(GArray) c = items_of((Item[]){{0, 1}, {0, 5}, {2, 3}}, 3);
    g_autoptr(GArray) d = items_of((Item[]){{1, 0}}, 1);
    Overlap pairs = overlap_of((ItemList){c, all}, (ItemList){d, five}, 6, true);
    assert_true(pairs.universe == 10 && pairs.size_a == 2 && pairs.shared == 1);
    assert_near(pairs.p, 2.0 / 10, 1e-12);
}

static bool holds(const Annotation *annotation, const MatchedSet *set, size_t row) {
    for (size_t i = 0; i < set->size; i++)
        if (set->members[i] == annotation->symbol_of[row])
            return true;
    return false;
}

/* 1 where the genes share a set, 0 where both are in sets but share none, else NAN. */
static double plain_related(const Annotation *annotation, size_t a, size_t b) {
    bool has_a = false, has_b = false;
    for (size_t s = 0; s < annotation->set_count; s++) {
        bool with_a = holds(annotation, &annotation->sets[s], a);
        bool with_b = holds(annotation, &annotation->sets[s], b);
        if (with_a && with_b)
            return 1;
        has_a |= with_a;
        has_b |= with_b;
    }
    return has_a && has_b ? 0 : NAN;
}

static double plain_pes(const Annotation *annotation, const MatchedSet *set, const GArray *pairs) {
    const Item *items = (const Item *)pairs->data;
    double all = pairs->len, hits = 0, walk = 0, widest = 0;
    for (size_t i = 0; i < pairs->len; i++)
        hits += holds(annotation, set, items[i].a) && holds(annotation, set, items[i].b);
    for (size_t i = 0; hits > 0 && i < pairs->len; i++) {
        bool hit = holds(annotation, set, items[i].a) && holds(annotation, set, items[i].b);
        walk += hit ? sqrt((all - hits) / hits) : -sqrt(hits / (all - hits));
        widest = fmax(widest, fabs(walk));
    }
    return widest / sqrt(all);
}

TEST(tpr_and_pes_agree_with_their_plain_definitions) {
    Random random = random_stream(1, 0);
    g_autoptr(Matrix) matrix = named_matrix(150, 1, nullptr);
    matrix->genes[2].symbol = matrix->genes[140].symbol = "g1";
    g_autoptr(GPtrArray) sets = random_sets(20, 140, 30, &random);
    add_set(sets, "one symbol twice", "g1 g3");
    g_autoptr(GArray) pairs = pairs_with_hubs(150, &random);
    g_autoptr(Annotation) annotation = annotation_new(matrix->genes, 150, sets, nullptr);

    double kept[2] = {}, all[2] = {};
    for (size_t a = 0; a < 150; a++)
        for (size_t b = a + 1; b < 150; b++) {
            double related = plain_related(annotation, a, b);
            all[related == 1] += !isnan(related);
        }
    for (size_t i = 0; i < pairs->len; i++) {
        Item pair = g_array_index(pairs, Item, i);
        double related = plain_related(annotation, pair.a, pair.b);
        kept[related == 1] += !isnan(related);
    }
    Relatedness counted;
    assert_true(count_related(annotation, 150, pairs, (Task){}, &counted, nullptr));
    assert_true(counted.related == kept[1] && counted.unrelated == kept[0]);
    assert_true(counted.undetermined > 0);
    assert_near(counted.background, all[1] / (all[0] + all[1]), 1e-12);

    g_autoptr(Control) control = control_new(3);
    g_autoptr(GArray) one = score_pathways(annotation, pairs, 200, 1, (Task){}, nullptr);
    g_autoptr(GArray) three =
        score_pathways(annotation, pairs, 200, 1, task_whole(control), nullptr);
    assert_memory_equal(one->data, three->data, one->len * sizeof(PathwayScore));
    for (size_t s = 0; s < one->len; s++) {
        PathwayScore score = g_array_index(one, PathwayScore, s);
        assert_near(score.pes, plain_pes(annotation, score.set, pairs), 1e-9);
    }
}

TEST(pes_is_calibrated_among_hubs_and_finds_a_planted_pathway) {
    Random random = random_stream(2, 0);
    g_autoptr(Matrix) matrix = named_matrix(300, 1, nullptr);
    g_autoptr(GPtrArray) sets = random_sets(2000, 300, 80, &random);
    add_set(sets, "planted", "g100 g101 g102 g103 g104 g105 g106 g107");
    g_autoptr(GArray) pairs = pairs_with_hubs(300, &random);
    for (uint32_t a = 100; a < 108; a++)
        for (uint32_t b = a + 1; b < 108; b++)
            g_array_prepend_vals(pairs, &(Item){a, b}, 1);
    g_autoptr(Annotation) annotation = annotation_new(matrix->genes, 300, sets, nullptr);
    g_autoptr(GArray) scores = score_pathways(annotation, pairs, 4000, 1, (Task){}, nullptr);
    assert_string_equal(g_array_index(scores, PathwayScore, 0).set->name, "planted");
    size_t small = 0, above_textbook_cut = 0;
    for (size_t s = 0; s < scores->len; s++) {
        small += g_array_index(scores, PathwayScore, s).p <= 0.05;
        above_textbook_cut += g_array_index(scores, PathwayScore, s).pes > 1.358;
    }
    assert_in_range(small, 65, 135);
    /* Kolmogorov and Smirnov's 5% point, which takes the pairs as independent, would not do. */
    assert_in_range(above_textbook_cut, 400, 2000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(enrichment_counts_each_annotated_symbol_once),
        cmocka_unit_test(sets_of_other_ids_are_refused_with_examples_of_both),
        cmocka_unit_test(lists_are_compared_over_what_both_could_hold),
        cmocka_unit_test(tpr_and_pes_agree_with_their_plain_definitions),
        cmocka_unit_test(pes_is_calibrated_among_hubs_and_finds_a_planted_pathway),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
