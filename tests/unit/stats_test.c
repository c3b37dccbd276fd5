#include "tests/support/check.h"

#include "core/base/random.h"
#include "core/stats/fdr.h"
#include "core/stats/folds.h"
#include "core/stats/ranks.h"
#include "core/stats/tails.h"
#include "tests/support/fixture.h"

static double draw(Random *random, int kind) {
    const double awkward[] = {0, -0.0, NAN, INFINITY, -INFINITY, 5e-324, -5e-324, 1e308, 1, -1};
    switch (kind) {
    case 0:
        return random_normal(random);
    case 1:
        return awkward[random_below(random, G_N_ELEMENTS(awkward))];
    case 2: /* alike in their leading bits, with ties */
        return (double)random_below(random, 5) - 2.5 + 1e-13 * (double)random_below(random, 300);
    default:
        return 1000 + 0.01 * random_normal(random);
    }
}

TEST(sorting_is_stable_and_complete_at_any_size) {
    const size_t counts[] = {0, 1, 13, 255, 256, 5000};
    for (int kind = 0; kind < 4; kind++)
        for (size_t c = 0; c < G_N_ELEMENTS(counts); c++) {
            size_t count = counts[c], expected = 0;
            Random random = random_stream((uint64_t)kind, c);
            g_autofree double *values = g_new0(double, count + 1);
            g_autofree Ranked *sorted = g_new(Ranked, 2 * count + 1);
            for (size_t i = 0; i < count; i++) {
                values[i] = draw(&random, kind);
                expected += !isnan(values[i]);
            }
            assert_int_equal(sort_present(values, count, sorted), expected);
            for (size_t i = 0; i < expected; i++) {
                const Ranked *item = &sorted[i];
                assert_true(item->value == values[item->index]);
                assert_true(i == 0 || item[-1].value < item->value ||
                            (item[-1].value == item->value && item[-1].index < item->index));
            }
        }
}

TEST(the_second_key_breaks_ties_and_then_the_index) {
    size_t order[4];
    order_by_keys((double[]){2, 1, 2, 2}, (double[]){5, 9, 3, 5}, 4, order);
    assert_memory_equal(order, ((size_t[]){1, 2, 0, 3}), sizeof order);
}

TEST(benjamini_hochberg_matches_a_worked_example) {
    double p[] = {0.04, NAN, 0.01, 0.03, 0.5}, q[5];
    benjamini_hochberg(p, 5, q);
    assert_near(q[0], 0.04 * 4 / 3, 1e-15);
    assert_true(isnan(q[1]));
    assert_near(q[2], 0.04, 1e-15);
    assert_near(q[3], 0.04 * 4 / 3, 1e-15);
    assert_near(q[4], 0.5, 1e-15);
}

TEST(the_hypergeometric_tail_agrees_with_r) {
    g_autoptr(Matrix) r = fixture("hypergeometric");
    for (size_t i = 0; i < r->gene_count; i++) {
        const double *row = matrix_row(r, i);
        assert_relative(hypergeometric_tail(row[0], row[1], row[2], row[3]), row[4],
                        row[3] > 1e6 ? 1e-4 : 1e-8);
    }
    assert_true(hypergeometric_tail(2000, 2000, 2000, 60000) > 0);
}

TEST(folds_are_stratified_and_keep_groups_together) {
    size_t strata[60], groups[60], folds[60], sizes[5][2] = {};
    for (size_t i = 0; i < 60; i++) {
        strata[i] = i >= 20;
        groups[i] = i < 40 ? i % 20 : i;
    }
    Random random = random_stream(1, 0);
    assign_folds(60, strata, groups, 5, &random, folds);
    for (size_t i = 0; i < 60; i++) {
        assert_int_equal(folds[i], folds[groups[i]]);
        sizes[folds[i]][strata[i]]++;
    }
    for (size_t fold = 0; fold < 5; fold++)
        assert_true(sizes[fold][0] == 4 && sizes[fold][1] == 8);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sorting_is_stable_and_complete_at_any_size),
        cmocka_unit_test(the_second_key_breaks_ties_and_then_the_index),
        cmocka_unit_test(benjamini_hochberg_matches_a_worked_example),
        cmocka_unit_test(the_hypergeometric_tail_agrees_with_r),
        cmocka_unit_test(folds_are_stratified_and_keep_groups_together),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
