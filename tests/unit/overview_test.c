#include "tests/support/check.h"

#include <gsl/gsl_linalg.h>
#include <gsl/gsl_statistics_double.h>

#include "core/base/random.h"
#include "core/prep/overview.h"
#include "tests/support/staged.h"

TEST(quartiles_skip_what_is_missing) {
    g_autoptr(Matrix) matrix =
        named_matrix(5, 2, (double[]){8, NAN, 1, NAN, NAN, NAN, 2, NAN, 4, NAN});
    g_autofree Overview *overview = overview_of(matrix, (Task){}, nullptr);
    assert_memory_equal(overview->samples[0].quartiles, ((double[]){1, 1.75, 3, 5, 8}),
                        5 * sizeof(double));
    assert_near(overview->samples[0].missing_share, 0.2, 0);
    assert_near(overview->samples[1].missing_share, 1, 0);
    assert_true(isnan(overview->samples[1].quartiles[2]));
    assert_int_equal(overview->component_count, 0);
}

/* Both shapes, against GSL's singular values of the centred matrix. */
TEST(components_agree_with_a_singular_value_decomposition) {
    const size_t shapes[][2] = {{60, 12}, {12, 60}, {3, 9}, {9, 3}};
    for (size_t c = 0; c < G_N_ELEMENTS(shapes); c++) {
        size_t genes = shapes[c][0], samples = shapes[c][1], least = MIN(genes, samples);
        bool tall = genes >= samples;
        Random random = random_stream(7, c);
        g_autoptr(Matrix) matrix = named_matrix(genes, samples, nullptr);
        gsl_matrix *left = gsl_matrix_alloc(MAX(genes, samples), least);
        gsl_matrix *right = gsl_matrix_alloc(least, least);
        gsl_vector *singular = gsl_vector_alloc(least);
        for (size_t g = 0; g < genes; g++) {
            double *row = matrix_row(matrix, g);
            for (size_t s = 0; s < samples; s++)
                row[s] = (double)g - 5 + random_normal(&random);
            for (size_t s = 0; s < samples; s++)
                gsl_matrix_set(left, tall ? g : s, tall ? s : g,
                               row[s] - gsl_stats_mean(row, 1, samples));
        }
        gsl_linalg_SV_decomp_jacobi(left, right, singular);
        double total = gsl_stats_tss_m(singular->data, 1, least, 0);

        g_autofree Overview *overview = overview_of(matrix, (Task){}, nullptr);
        assert_int_equal(overview->component_count, MIN(5, MIN(genes, samples - 1)));
        for (size_t k = 0; k < overview->component_count; k++) {
            double length = singular->data[k], product = 0;
            assert_near(overview->variance_explained[k], length * length / total, 1e-9);
            for (size_t s = 0; s < samples; s++)
                product +=
                    overview->samples[s].components[k] * gsl_matrix_get(tall ? right : left, s, k);
            assert_near(fabs(product), length, 1e-8);
        }
        gsl_matrix_free(left);
        gsl_matrix_free(right);
        gsl_vector_free(singular);
    }
}

TEST(a_batch_shows_in_counts_and_depth_does_not) {
    enum { GENES = 3000, SAMPLES = 20 };
    g_autoptr(Matrix) matrix = named_matrix(GENES, SAMPLES, nullptr);
    Random random = random_stream(8, 0);
    for (size_t g = 0; g < GENES; g++) {
        double level = 8 + random_normal(&random), effect = g % 10 ? 0 : random_normal(&random);
        for (size_t s = 0; s < SAMPLES; s++) {
            double depth = s % 2 ? 10 : 1, batch = s < SAMPLES / 2 ? effect : 0;
            matrix_row(matrix, g)[s] =
                round(depth * exp2(level + batch + 0.2 * random_normal(&random)));
        }
    }
    g_autofree Overview *overview = overview_of(matrix, (Task){}, nullptr);
    assert_int_equal(overview->scale, SCALE_LINEAR);
    assert_int_equal(overview->genes_used, OVERVIEW_GENES);
    double first = overview->samples[0].components[0];
    for (size_t s = 0; s < SAMPLES; s++)
        assert_near(overview->samples[s].components[0] / first, s < SAMPLES / 2 ? 1 : -1, 0.2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quartiles_skip_what_is_missing),
        cmocka_unit_test(components_agree_with_a_singular_value_decomposition),
        cmocka_unit_test(a_batch_shows_in_counts_and_depth_does_not),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
