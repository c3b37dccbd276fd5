#include "tests/support/check.h"

#include "core/base/random.h"
#include "core/base/task.h"
#include "core/base/text.h"
#include "core/prep/design.h"
#include "core/stats/fdr.h"
#include "core/stats/ranks.h"

TEST(random_bits_are_splitmix64) {
    Random random = {1234567};
    assert_true(random_bits(&random) == 6457827717110365317U);
    assert_true(random_bits(&random) == 3203168211198807973U);
}

static void count_visit(void *visits, size_t index, [[maybe_unused]] int worker) {
    ((int *)visits)[index]++;
}

TEST(parallel_for_visits_each_index_once) {
    g_autoptr(Control) control = control_new(3);
    int visits[1000] = {};
    Task half = task_phase(task_whole(control), "counting", 0, 0.5);
    assert_true(parallel_for(half, 1000, count_visit, visits, nullptr));
    assert_true(parallel_for_batches(half, 999, 64, count_visit, visits, nullptr));
    for (size_t i = 0; i < 1000; i++)
        assert_int_equal(visits[i], i < 999 ? 2 : 1);
    assert_near(control_fraction(control), 0.5, 0);

    g_autoptr(GError) error = nullptr;
    control_cancel(control);
    assert_false(parallel_for(half, 1000, count_visit, visits, &error));
    assert_int_equal(error->code, ERROR_CANCELLED);
    assert_int_equal(visits[0], 2);
}

TEST(sorting_is_stable_and_skips_missing_values) {
    for (size_t count = 1; count < 3000; count = 3 * count + 1) {
        Random random = random_stream(1, count);
        g_autofree double *values = g_new(double, count);
        g_autofree Ranked *sorted = g_new(Ranked, 2 * count);
        size_t present = 0;
        for (size_t i = 0; i < count; i++) {
            values[i] = i % 7 == 3 ? NAN : round(20 * random_normal(&random)) / 3;
            present += !isnan(values[i]);
        }
        assert_int_equal(sort_present(values, count, 1, sorted), present);
        for (size_t i = 1; i < present; i++) {
            const Ranked *a = &sorted[i - 1], *b = &sorted[i];
            assert_true(values[b->index] == b->value);
            assert_true(a->value < b->value || (a->value == b->value && a->index < b->index));
        }
    }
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

TEST(shuffles_stay_within_blocks_and_are_even) {
    g_autoptr(Design) design = design_from_sizes((size_t[]){3, 3}, 2);
    design->blocks = g_memdup2((size_t[]){0, 1, 0, 1, 0, 2}, 6 * sizeof(size_t));
    design->block_count = 3;
    size_t order[6], first[6] = {};
    for (size_t k = 0; k < 3000; k++) {
        design_shuffle(design, 1, k, order);
        unsigned seen = 0;
        for (size_t p = 0; p < 6; p++) {
            assert_int_equal(design->blocks[order[p]], design->blocks[p]);
            seen |= 1U << order[p];
        }
        assert_int_equal(seen, 63);
        first[order[0]]++;
    }
    for (size_t sample = 0; sample < 6; sample += 2)
        assert_in_range(first[sample], 900, 1100);
}

TEST(numbers_are_short_and_exact) {
    char text[NUMBER_TEXT_SIZE];
    format_number(0.1, text);
    assert_string_equal(text, "0.1");
    format_number(0.1 + 0.2, text);
    assert_string_equal(text, "0.30000000000000004");
}

TEST(names_match_whatever_their_case_and_spacing) {
    assert_true(text_matches(" Stage  II", "stage ii "));
    assert_false(text_matches("Stage II", "StageII"));
    assert_string_equal(text_nearest("permutation", (const char *[]){"mp", "permutations"}, 2),
                        "permutations");
}

TEST(work_that_is_skipped_does_not_count_as_speed) {
    const double expected = 1e9;
    g_autoptr(Control) resumed = control_new(1);
    task_skip(task_part(task_whole(resumed), 0, 0.5), 1);
    assert_near(control_fraction(resumed), 0.5, 0);
    assert_near(control_seconds_left(resumed, expected) / expected, 0.5, 1e-3);
    g_autoptr(Control) quick = control_new(1);
    task_report(task_whole(quick), 0.5);
    assert_true(control_seconds_left(quick, expected) < 0.1 * expected);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_bits_are_splitmix64),
        cmocka_unit_test(parallel_for_visits_each_index_once),
        cmocka_unit_test(work_that_is_skipped_does_not_count_as_speed),
        cmocka_unit_test(sorting_is_stable_and_skips_missing_values),
        cmocka_unit_test(benjamini_hochberg_matches_a_worked_example),
        cmocka_unit_test(shuffles_stay_within_blocks_and_are_even),
        cmocka_unit_test(numbers_are_short_and_exact),
        cmocka_unit_test(names_match_whatever_their_case_and_spacing),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
