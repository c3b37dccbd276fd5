#include "tests/support/check.h"

#include "core/signature/classify.h"
#include "tests/support/fixture.h"

static GArray *every_row(void *matrix, [[maybe_unused]] const bool *held_out,
                         [[maybe_unused]] Task task, [[maybe_unused]] GError **error) {
    GArray *rows = g_array_new(false, false, sizeof(size_t));
    for (size_t row = 0; row < ((Matrix *)matrix)->gene_count; row++)
        g_array_append_val(rows, row);
    return rows;
}

static Classification *classified(Matrix *matrix, const Design *design, ClassifyOptions options,
                                  int threads) {
    g_autoptr(Control) control = control_new(threads);
    g_autoptr(GError) error = nullptr;
    Classification *result = classify(matrix, design, (GeneChooser){every_row, matrix}, &options,
                                      task_whole(control), &error);
    assert_ok(result, error);
    return result;
}

static size_t plain_prediction(const Matrix *matrix, const Design *design, const size_t *folds,
                               size_t sample) {
    size_t nearest = 0;
    double least = INFINITY;
    for (size_t k = 0; k < design->stage_count; k++) {
        double distance = 0;
        for (size_t g = 0; g < matrix->gene_count; g++) {
            const double *values = matrix_row(matrix, g);
            double sum = 0, count = 0;
            for (size_t p = design->stage_starts[k]; p < design->stage_starts[k + 1]; p++)
                if (folds[p] != folds[sample] && !isnan(values[p])) {
                    sum += values[p];
                    count++;
                }
            distance += isnan(values[sample]) ? 0 : pow(values[sample] - sum / count, 2);
        }
        nearest = distance < least ? k : nearest;
        least = fmin(least, distance);
    }
    return nearest;
}

TEST(predictions_are_the_nearest_centroids_of_the_other_folds) {
    g_autoptr(Design) design = design_from_sizes((size_t[]){15, 9, 20}, 3);
    g_autoptr(Matrix) matrix = noise_matrix(30, 44, 1);
    for (size_t cell = 0; cell < (size_t)30 * 44; cell += 17)
        matrix->values[cell] = NAN;
    g_autoptr(Classification) result = classified(matrix, design, (ClassifyOptions){10, 0, 1}, 1);
    double right = 0;
    for (size_t p = 0; p < 44; p++) {
        assert_int_equal(result->predicted[p], plain_prediction(matrix, design, result->folds, p));
        right += result->predicted[p] == design_stage_of(design, p);
    }
    assert_near(result->accuracy, right / 44, 1e-12);
    assert_near(result->majority_rate, 20.0 / 44, 1e-12);
}

TEST(the_search_finds_planted_genes_at_any_thread_count) {
    g_autoptr(Design) design = design_from_sizes((size_t[]){12, 12, 12, 12}, 4);
    g_autoptr(Matrix) matrix = noise_matrix(100, 48, 1);
    for (size_t k = 1; k < 4; k++)
        for (size_t p = 12 * k; p < 12 * k + 12; p++)
            matrix_row(matrix, 20 * k)[p] += 6;
    g_autoptr(Classification) one = classified(matrix, design, (ClassifyOptions){3, 3, 1}, 1);
    g_autoptr(Classification) three = classified(matrix, design, (ClassifyOptions){3, 3, 1}, 3);
    assert_memory_equal(one->signature->data, ((size_t[]){20, 40, 60}), 3 * sizeof(size_t));
    assert_memory_equal(one->predicted, three->predicted, 48 * sizeof(size_t));
    assert_true(one->accuracy > 0.95 && one->times_chosen[40] == 3);
}

TEST(a_search_in_noise_only_appears_to_succeed) {
    g_autoptr(Design) design = design_from_sizes((size_t[]){20, 20}, 2);
    double honest = 0, apparent = 0;
    for (uint64_t seed = 0; seed < 4; seed++) {
        g_autoptr(Matrix) matrix = noise_matrix(200, 40, seed);
        g_autoptr(Classification) result =
            classified(matrix, design, (ClassifyOptions){4, 8, 1}, 1);
        honest += result->accuracy / 4;
        apparent += result->apparent_accuracy / 4;
    }
    assert_true(honest < 0.6 && apparent > 0.9);
}

TEST(a_stage_too_small_to_hold_out_is_refused) {
    g_autoptr(Design) design = design_from_sizes((size_t[]){20, 2}, 2);
    g_autoptr(GError) error = nullptr;
    assert_false(classify_check(design, &(ClassifyOptions){10, 0, 1}, &error));
    assert_contains(error->message, "stage \"2\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(predictions_are_the_nearest_centroids_of_the_other_folds),
        cmocka_unit_test(the_search_finds_planted_genes_at_any_thread_count),
        cmocka_unit_test(a_search_in_noise_only_appears_to_succeed),
        cmocka_unit_test(a_stage_too_small_to_hold_out_is_refused),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
