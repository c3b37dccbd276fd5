#include "tests/support/check.h"

#include "core/base/random.h"
#include "core/base/task.h"
#include "core/base/text.h"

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
        cmocka_unit_test(names_match_whatever_their_case_and_spacing),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
