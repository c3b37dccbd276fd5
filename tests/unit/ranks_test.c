#include "tests/support/check.h"

#include "core/base/random.h"
#include "core/stats/ranks.h"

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
            g_autofree double *values = g_new0(double, 2 * count + 1);
            g_autofree Ranked *sorted = g_new(Ranked, 2 * count + 1);
            for (size_t i = 0; i < count; i++) {
                values[2 * i] = draw(&random, kind);
                expected += !isnan(values[2 * i]);
            }
            assert_int_equal(sort_present(values, count, 2, sorted), expected);
            for (size_t i = 0; i < expected; i++) {
                const Ranked *item = &sorted[i];
                assert_true(item->value == values[2 * item->index]);
                assert_true(i == 0 || item[-1].value < item->value ||
                            (item[-1].value == item->value && item[-1].index < item->index));
            }
        }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sorting_is_stable_and_complete_at_any_size),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
