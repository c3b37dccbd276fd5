/* Numbers are read and written by our own code; the C library is the judge of both. */
#include <stdio.h>
#include <stdlib.h>

#include "core/base/random.h"
#include "core/base/text.h"
#include "core/io/number.h"
#include "tests/support/reading.h"

static double random_value(Random *random) {
    uint64_t bits = random_bits(random);
    double value;
    switch (random_below(random, 5)) {
    case 0:
        return (double)random_below(random, 100000);
    case 1:
        return random_normal(random) * pow(10, (double)random_below(random, 30) - 15);
    case 2:
        return ldexp(1, (int)random_below(random, 1200) - 1074);
    case 3:
        return ldexp((double)(bits >> 11), -(int)random_below(random, 12));
    default:
        memcpy(&value, &bits, sizeof value);
        return isfinite(value) ? value : 0;
    }
}

static void random_spelling(Random *random, char *text, size_t size) {
    double value = random_value(random);
    int digits = (int)random_below(random, 22);
    if (fabs(value) < 1e20 && random_below(random, 2))
        snprintf(text, size, "%.*f", digits, value);
    else
        snprintf(text, size, "%.*g", digits + 3, value / 2);
}

static void assert_same_bits(double actual, const char *text) {
    double expected = strtod(text, nullptr);
    if (actual != expected || !signbit(actual) != !signbit(expected))
        fail_msg("%s became %.17g", text, actual);
}

TEST(cells_are_correctly_rounded) {
    static const char *const hard[] = {"9007199254740993",
                                       "9007199254740993.0",
                                       "4503599627370496.5",
                                       "4503599627370497.5",
                                       "18446744073709551615",
                                       "9999999999999999999",
                                       "1e23",
                                       "2.2250738585072011e-308",
                                       "4.9e-324",
                                       "0.00012345678901234567",
                                       "-0.0",
                                       "0.000000000000000000000000000000"};
    for (size_t i = 0; i < G_N_ELEMENTS(hard); i++)
        assert_same_bits(read_cell(hard[i], 0).value, hard[i]);
    Random random = random_stream(1, 0);
    for (int i = 0; i < 200000; i++) {
        char text[64];
        random_spelling(&random, text, sizeof text);
        assert_same_bits(read_cell(text, 0).value, text);
    }
}

TEST(short_fractions_are_correctly_rounded) {
    Random random = random_stream(4, 0);
    for (int i = 0; i < 50000; i++) {
        char text[32];
        double value = random_normal(&random) * pow(10, (double)random_below(&random, 7) - 1);
        snprintf(text, sizeof text, "%#.*f", (int)random_below(&random, 7), value);
        assert_same_bits(read_cell(text, 0).value, text);
    }
}

TEST(what_only_resembles_a_number_is_text) {
    static const char *const texts[] = {"-",  "1e",  "e5",    "1e+", "0x10", "1.2.3", "--1",
                                        "5%", "1 2", "1,2,3", "1-2", "+-1",  "1e5.5", "1d5"};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        if (read_cell(texts[i], 0).kind != CELL_TEXT)
            fail_msg("%s is not text", texts[i]);
}

/* Several batches, with dropped rows among them, in each notation and on 1 and 2 threads. */
TEST(a_large_file_is_read_exactly) {
    enum { GENES = 40000, SAMPLES = 7 };
    for (int threads = 1; threads <= 2; threads++) {
        g_autoptr(GString) text = g_string_new("gene;a;b;c;d;e;f;g\r\n");
        g_autofree double *expected = g_new(double, (size_t)GENES *SAMPLES);
        Random random = random_stream(2, threads);
        for (size_t g = 0; g < GENES; g++) {
            g_string_append_printf(text, "%s\"g\n%zu\"", g % 999 == 5 ? "__ambiguous;1\r\n" : "",
                                   g);
            for (size_t s = 0; s < SAMPLES; s++) {
                char cell[64];
                random_spelling(&random, cell, sizeof cell);
                expected[g * SAMPLES + s] = strtod(cell, nullptr);
                g_string_append_printf(text, ";%s", g_strdelimit(cell, ".", ".,"[threads - 1]));
            }
            g_string_append(text, "\r\n");
        }
        g_auto(Study) study = {};
        g_autoptr(GError) error = nullptr;
        g_autoptr(Control) control = control_new(threads);
        InputFile file = {gzip_file(text->str, 0), "m", "matrix"}, none = {};
        assert_ok(study_read(file, none, none, &(ReadOptions){}, task_whole(control), nullptr,
                             &study, &error),
                  error);
        assert_int_equal(study.matrix->gene_count, GENES);
        assert_string_equal(study.matrix->genes[GENES - 1].id, "g 39999");
        assert_memory_equal(study.matrix->values, expected, sizeof(double) * GENES * SAMPLES);
        g_string_append(text, "last;1;2;3;4;5;x;7");
        assert_refused("line 80043: gene \"last\", column 7", text->str);
    }
}

static int significant_digits(const char *text) {
    const char *first = text + strspn(text, "-0."), *end = text + strcspn(text, "e");
    while (end > first && strchr("0.", end[-1]))
        end--;
    return (int)(end - first) - (memchr(first, '.', end - first) != nullptr);
}

TEST(numbers_are_written_shortest_and_exact) {
    static const char *const texts[] = {"0",
                                        "-0",
                                        "100",
                                        "0.0001",
                                        "1e-05",
                                        "-2.5e-300",
                                        "1e+15",
                                        "1e+21",
                                        "100.5",
                                        "5e-324",
                                        "0.30000000000000004"};
    char text[NUMBER_TEXT_SIZE], shorter[NUMBER_TEXT_SIZE];
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        assert_int_equal(format_number(strtod(texts[i], nullptr), text), strlen(texts[i]));
        assert_string_equal(text, texts[i]);
    }
    Random random = random_stream(3, 0);
    for (int i = 0; i < 200000; i++) {
        double value = random_value(&random);
        format_number(value, text);
        assert_same_bits(value, text);
        int digits = significant_digits(text);
        snprintf(shorter, sizeof shorter, "%.*g", CLAMP(digits - 1, 1, 17), value);
        if (digits > 1 && strtod(shorter, nullptr) == value)
            fail_msg("%s is shorter than %s", shorter, text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cells_are_correctly_rounded),
        cmocka_unit_test(short_fractions_are_correctly_rounded),
        cmocka_unit_test(what_only_resembles_a_number_is_text),
        cmocka_unit_test(a_large_file_is_read_exactly),
        cmocka_unit_test(numbers_are_written_shortest_and_exact),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
