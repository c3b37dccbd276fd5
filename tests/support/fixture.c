#include "tests/support/fixture.h"

#include "core/base/random.h"
#include "tests/support/check.h"
#include "tests/support/staged.h"

Matrix *fixture(const char *name) {
    g_autofree char *path = g_strdup_printf("tests/fixtures/%s.tsv", name), *text = nullptr;
    g_autoptr(GError) error = nullptr;
    assert_ok(g_file_get_contents(path, &text, nullptr, &error), error);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", -1);
    g_auto(GStrv) headings = g_strsplit(lines[0], "\t", -1);
    Matrix *table = named_matrix(g_strv_length(lines) - 1, g_strv_length(headings), nullptr);
    for (size_t column = 0; column < table->sample_count; column++)
        table->samples[column] = matrix_text(table, headings[column]);
    for (size_t row = 0; row < table->gene_count; row++) {
        char *rest = lines[row + 1];
        for (size_t column = 0; column < table->sample_count; column++)
            matrix_row(table, row)[column] = g_ascii_strtod(rest, &rest);
    }
    return table;
}

double fixture_value(const Matrix *table, size_t row, const char *heading) {
    for (size_t column = 0; column < table->sample_count; column++)
        if (strcmp(table->samples[column], heading) == 0)
            return matrix_row(table, row)[column];
    fail_msg("the fixture has no column %s", heading);
}

void check_relative(double actual, double expected, double share, const char *file, int line) {
    if (!isnan(actual) || !isnan(expected))
        check_near(actual, expected, expected == 0 ? 1e-12 : share * fabs(expected), file, line);
}

Matrix *noise_matrix(size_t genes, size_t samples, uint64_t seed) {
    Matrix *matrix = named_matrix(genes, samples, nullptr);
    Random random = random_stream(seed, 0);
    for (size_t i = 0; i < genes * samples; i++)
        matrix->values[i] = random_normal(&random);
    return matrix;
}
