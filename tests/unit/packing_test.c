#include "tests/support/check.h"

#include "core/base/random.h"
#include "core/data/packing.h"

enum { MOST = 40 };

/* Checks that every bit comes back, and returns the size of a cell. */
static size_t round_trip(const double *values, size_t count) {
    int32_t scratch[MOST];
    uint8_t packed[2 + 8 * MOST];
    double back[MOST];
    size_t size = pack_row(values, count, scratch, packed);
    assert_int_equal(packed_size(packed, size, count), size);
    assert_int_equal(packed_size(packed, size - 1, count), 0);
    unpack_row(packed, nullptr, count, back);
    assert_memory_equal(back, values, count * sizeof(double));
    return packed[0];
}

TEST(a_row_takes_the_smallest_exact_form) {
    static const struct {
        double values[3];
        size_t cell_size;
    } rows[] = {
        {{32767, -32767, NAN}, 2}, {{-32768, 0, NAN}, 4}, {{32768, 0, 1}, 4},
        {{1, 2.5, -3.125}, 2},     {{0.1, 1e-9, NAN}, 4}, {{2147483647, -2147483647, 0}, 4},
        {{-2147483648, 0, 0}, 8},  {{3e8, 0.5, 0}, 8},    {{-0.0, 1, 2}, 8},
        {{0.1 + 0.2, 1, NAN}, 8},  {{1e-10, 0, 0}, 8},    {{1e300, 0, 0}, 8},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        assert_int_equal(round_trip(rows[i].values, 3), rows[i].cell_size);
}

TEST(random_rows_come_back_exactly) {
    Random random = random_stream(1, 0);
    for (int trial = 0; trial < 20000; trial++) {
        double values[MOST], size = pow(10, (double)random_below(&random, 12) - 2);
        int decimals = (int)random_below(&random, 12);
        size_t count = 1 + random_below(&random, MOST);
        for (size_t i = 0; i < count; i++) {
            char text[64];
            g_snprintf(text, sizeof text, "%.*f", decimals, size * random_normal(&random));
            values[i] = random_below(&random, 10) ? g_ascii_strtod(text, nullptr) : NAN;
        }
        round_trip(values, count);
    }
}

TEST(the_stored_format_stays_as_it_is) {
    static const uint8_t packed[] = {2, 1, 0x0f, 0x00, 0x00, 0x80, 0xff, 0xff};
    double values[3];
    unpack_row(packed, (size_t[]){2, 0, 1}, 3, values);
    assert_near(values[0], -0.1, 0);
    assert_near(values[1], 1.5, 0);
    assert_true(isnan(values[2]));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_row_takes_the_smallest_exact_form),
        cmocka_unit_test(random_rows_come_back_exactly),
        cmocka_unit_test(the_stored_format_stays_as_it_is),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
