#include "tests/support/check.h"

#include "core/base/random.h"
#include "core/data/dates.h"
#include "core/prep/prepare_steps.h"
#include "core/stats/ranks.h"
#include "tests/support/staged.h"

static const Preparation defaults = {.min_cpm = 1, .max_missing = 0.6};

static Design *halves(size_t size) {
    return design_from_sizes((size_t[]){size, size}, 2);
}

static Scale scale_of(double a, double b, double c) {
    g_autoptr(Matrix) matrix = named_matrix(2, 2, (double[]){a, b, c, NAN});
    Scale scale = SCALE_AUTO;
    g_free(settle_scale(matrix, &scale, (Task){}, nullptr));
    return scale;
}

TEST(the_scale_is_recognised) {
    assert_int_equal(scale_of(0, 3, 12), SCALE_LINEAR);
    assert_int_equal(scale_of(0.5, 3, 100.5), SCALE_LINEAR);
    assert_int_equal(scale_of(0, 3.5, 12), SCALE_LOG2_PLUS_1);
    assert_int_equal(scale_of(2, 3.5, 12), SCALE_OTHER);
    assert_int_equal(scale_of(0, 3.5, 31), SCALE_OTHER);
    assert_int_equal(scale_of(-1, 3, 5000), SCALE_OTHER);
    assert_int_equal(scale_of(0, 0.2, 0.9), SCALE_OTHER);
}

TEST(an_impossible_scale_is_refused) {
    g_autoptr(Matrix) matrix = named_matrix(1, 2, (double[]){3, 5000});
    g_autoptr(GError) error = nullptr;
    assert_null(settle_scale(matrix, &(Scale){SCALE_LOG2_PLUS_1}, (Task){}, &error));
    assert_string_equal(error_field(error), "scale");
    assert_contains(error->message, "5000");
}

TEST(undetected_genes_go_on_either_scale) {
    /* Two of the six samples must show a gene; a count of 3 is below one in a million. */
    const double counts[][6] = {{5e6, 5e6, 5e6, 5e6, 5e6, 5e6},
                                {3, 3, 3, 3, 3, 3},
                                {9, 0, 0, 0, 0, 9},
                                {0, 9, 0, 0, NAN, 0},
                                {0, 0, 0, 0, 0, 0}};
    g_autoptr(Design) design = halves(3);
    for (int logged = 0; logged < 2; logged++) {
        g_autoptr(Matrix) matrix = named_matrix(5, 6, (const double *)counts);
        for (size_t i = 0; logged && i < 30; i++)
            matrix->values[i] = log2(1 + matrix->values[i]);
        g_autoptr(Report) report = report_new();
        Preparation options = defaults;
        assert_true(prepare_detected(matrix, design, &options, (Task){}, report, nullptr));
        assert_int_equal(options.scale, logged ? SCALE_LOG2_PLUS_1 : SCALE_LINEAR);
        assert_int_equal(matrix->gene_count, 2);
        assert_string_equal(matrix->genes[1].name, "g2");
        assert_int_equal(report->exclusions->len, 3);
    }
}

TEST(unmethylated_probes_of_a_large_array_stay) {
    enum { PROBES = 400000 };
    g_autoptr(Design) design = halves(2);
    g_autoptr(Matrix) matrix = named_matrix(PROBES, 4, nullptr);
    for (size_t i = 0; i < (size_t)PROBES * 4; i++)
        matrix->values[i] = i / 4 % 8 == 0 ? 0 : i / 4 % 8 == 1 ? 0.05 : 0.9;
    Preparation options = defaults;
    assert_true(prepare_detected(matrix, design, &options, (Task){}, nullptr, nullptr));
    assert_int_equal(matrix->gene_count, PROBES / 8 * 7);
}

TEST(leaving_out_every_gene_is_an_error) {
    g_autoptr(Design) design = halves(2);
    g_autoptr(Matrix) matrix = named_matrix(3, 4, nullptr);
    g_autoptr(GError) error = nullptr;
    Preparation options = {};
    assert_true(prepare_detected(matrix, design, &options, (Task){}, nullptr, nullptr));
    options = defaults;
    assert_false(prepare_detected(matrix, design, &options, (Task){}, nullptr, &error));
    assert_string_equal(error_field(error), "min_cpm");
}

TEST(quantiles_share_ties_but_keep_the_minimum_lowest) {
    g_autoptr(Matrix) matrix = named_matrix(7, 1, (double[]){5, 0, NAN, 9, 0, 5, 0});
    assert_true(uniformize(matrix, (Task){}, nullptr));
    const double ranks[] = {4.5, 1, NAN, 6, 1, 4.5, 1};
    for (size_t g = 0; g < 7; g++)
        assert_true(g == 2 ? isnan(matrix->values[g]) : matrix->values[g] == (ranks[g] - 0.5) / 6);
}

TEST(log_cpm_counts_the_genes_that_were_left_out) {
    g_autoptr(Design) design = halves(1);
    g_autoptr(Matrix) matrix = named_matrix(3, 2, (double[]){3e6, 1e6, 1e6, 5e6, 2, 1});
    Preparation options = defaults;
    assert_true(prepare_normalized(matrix, design, &options, (Task){}, nullptr, nullptr));
    assert_int_equal(options.normalize, NORMALIZE_LOG_CPM);
    assert_int_equal(matrix->gene_count, 2);
    assert_near(matrix->values[0], log2(1 + 3e12 / 4000002), 1e-12);
}

TEST(medians_are_made_equal_or_refused) {
    g_autoptr(Design) design = design_from_sizes((size_t[]){2, 1}, 2);
    g_autoptr(Matrix) matrix = named_matrix(3, 3, (double[]){1, 2, 5, 2, 4, 10, 7, 5, 15});
    Preparation options = {.normalize = NORMALIZE_MEDIAN};
    assert_true(prepare_normalized(matrix, design, &options, (Task){}, nullptr, nullptr));
    const double expected[] = {2, 2, 2, 4, 4, 4, 14, 5, 6};
    for (size_t i = 0; i < 9; i++)
        assert_near(matrix->values[i], expected[i], 1e-12);

    matrix->values[1] = matrix->values[4] = 0;
    g_autoptr(GError) error = nullptr;
    assert_false(prepare_normalized(matrix, design, &options, (Task){}, nullptr, &error));
    assert_contains(error->message, "\"s1\"");
}

TEST(an_empty_library_is_named) {
    g_autoptr(Design) design = halves(1);
    g_autoptr(Matrix) matrix = named_matrix(2, 2, (double[]){4, 0, 7, 0});
    g_autoptr(GError) error = nullptr;
    Preparation options = defaults;
    assert_false(prepare_normalized(matrix, design, &options, (Task){}, nullptr, &error));
    assert_contains(error->message, "\"s1\"");
}

static bool usable_by_counting(const double *values, size_t count) {
    size_t missing = 0, most = 0;
    for (size_t i = 0; i < count; i++) {
        size_t same = 0;
        for (size_t j = 0; j < count; j++)
            same += values[i] == values[j];
        most = MAX(most, same);
        missing += same == 0;
    }
    return 10 * missing <= 6 * count && (double)most <= ceil((double)count / 3);
}

TEST(usable_rows_agree_with_counting) {
    Random random = random_stream(1, 0);
    for (size_t size = 4; size <= 16; size++) {
        g_autoptr(Design) design = halves(size);
        g_autoptr(Matrix) matrix = named_matrix(2000, 2 * size, nullptr);
        for (size_t i = 0; i < size * 4000; i++)
            matrix->values[i] = random_below(&random, 3) ? (double)random_below(&random, 3) : NAN;
        g_autofree bool *usable = find_usable_rows(matrix, design, 0.6, (Task){}, nullptr, nullptr);
        for (size_t g = 0; g < 2000; g++)
            assert_int_equal(usable[g], usable_by_counting(matrix_row(matrix, g), size) &&
                                            usable_by_counting(matrix_row(matrix, g) + size, size));
    }
}

TEST(rows_of_one_gene_are_averaged_but_dates_are_not) {
    g_autoptr(Matrix) matrix = named_matrix(6, 2, (double[]){1, 2, 7, 7, 3, NAN, 8, 8, 8, 6, 9, 9});
    const char *symbols[] = {"TP53", "1-Mar", "TP53", "1-Mar", "TP53", nullptr};
    for (size_t g = 0; g < 6; g++)
        matrix->genes[g].symbol = symbols[g];
    collapse_rows(matrix, COLLAPSE_ID, nullptr);
    assert_int_equal(matrix->gene_count, 6);
    collapse_rows(matrix, COLLAPSE_SYMBOL, nullptr);
    assert_int_equal(matrix->gene_count, 4);
    assert_memory_equal(matrix->values, ((double[]){4, 4, 7, 7, 8, 8, 9, 9}), 8 * sizeof(double));
    assert_true(looks_like_date("Sep-02") && looks_like_date("2016-03-01"));
    assert_false(looks_like_date("SEPT2") || looks_like_date("HLA-A") || looks_like_date("1-1"));
}

TEST(variability_is_measured_within_the_stages) {
    g_autoptr(Design) design = halves(2);
    g_autoptr(Matrix) matrix = named_matrix(3, 4, (double[]){0, 2, 0, 2, 0, 1, 50, 51, 0, 9, 0, 1});
    keep_most_variable(matrix, design, 2, nullptr);
    assert_int_equal(matrix->gene_count, 2);
    assert_string_equal(matrix->genes[0].name, "g0");
    assert_string_equal(matrix->genes[1].name, "g2");
}

static void impute_plainly(const Matrix *matrix, size_t gene, double *filled) {
    size_t rows = matrix->gene_count;
    const double *own = matrix_row(matrix, gene);
    g_autofree double *distances = g_new(double, rows);
    g_autofree Ranked *sorted = g_new(Ranked, 2 * rows);
    for (size_t g = 0; g < rows; g++) {
        double sum = 0, shared = 0;
        for (size_t s = 0; s < matrix->sample_count; s++) {
            double difference = own[s] - matrix_row(matrix, g)[s];
            sum += isnan(difference) ? 0 : difference * difference;
            shared += !isnan(difference);
        }
        distances[g] = shared > 0 ? sum / shared : NAN;
    }
    size_t comparable = sort_present(distances, rows, sorted);
    for (size_t s = 0; s < matrix->sample_count; s++) {
        double sum = 0, used = 0;
        for (size_t i = 0; i < comparable && used < 10; i++) {
            double value = matrix_row(matrix, sorted[i].index)[s];
            sum += isnan(value) ? 0 : value;
            used += !isnan(value);
        }
        filled[s] = isnan(own[s]) ? sum / used : own[s];
    }
}

TEST(imputation_equals_an_exhaustive_search) {
    /* Far from 0 with little spread, single precision cannot tell the neighbours apart. */
    const struct {
        size_t genes, samples;
        double missing, level, spread;
        bool whole;
    } cases[] = {{700, 20, 0.05, 0, 1},      {600, 70, 0.5, 8, 1}, {300, 9, 0.1, 1e6, 0.01},
                 {530, 12, 0.1, 0, 2, true}, {8, 12, 0.2, 0, 1},   {300, 10, 0.1, 0, 1e100},
                 {300, 10, 0.1, 0, 1e-100}};
    g_autoptr(Control) control = control_new(3);
    for (size_t c = 0; c < G_N_ELEMENTS(cases); c++) {
        Random random = random_stream(2, c);
        g_autoptr(Matrix) matrix = named_matrix(cases[c].genes, cases[c].samples, nullptr);
        size_t cells = matrix->gene_count * matrix->sample_count;
        for (size_t i = 0; i < cells; i++) {
            double value = cases[c].level + cases[c].spread * random_normal(&random);
            bool missing = i % matrix->sample_count && random_uniform(&random) < cases[c].missing;
            matrix->values[i] = missing ? NAN : cases[c].whole ? round(value) : value;
        }
        g_autoptr(Matrix) alone =
            matrix_select(matrix, nullptr, matrix->sample_count, (Task){}, nullptr);
        g_autoptr(Matrix) threaded =
            matrix_select(matrix, nullptr, matrix->sample_count, (Task){}, nullptr);
        assert_true(impute_nearest(alone, (Task){}, nullptr, nullptr));
        assert_true(impute_nearest(threaded, task_whole(control), nullptr, nullptr));
        assert_memory_equal(alone->values, threaded->values, cells * sizeof(double));
        for (size_t g = 0; g < matrix->gene_count; g++) {
            double filled[70] = {};
            impute_plainly(matrix, g, filled);
            for (size_t s = 0; s < matrix->sample_count; s++)
                assert_near(matrix_row(alone, g)[s], filled[s], 1e-6 * cases[c].spread);
        }
    }
}

TEST(singh_keeps_12109_genes_for_pairs) {
    g_auto(Staged) singh = shared_staged("singh2002_prostate", "normal,tumor", nullptr);
    g_autoptr(Report) report = report_new();
    Preparation options = defaults;
    assert_true(prepare_for_pairs(singh.matrix, singh.design, &options, (Task){}, report, nullptr));
    assert_int_equal(singh.matrix->gene_count, 12109);
    assert_int_equal(report->exclusions->len, 12600 - 12109);
    assert_int_equal(options.normalize, NORMALIZE_NONE);
}

TEST(kim_has_18423_detected_genes) {
    g_auto(Staged) kim = shared_staged("kim2014_colorectal_rnaseq_gse50760",
                                       "normal,primary,liver_metastasis", nullptr);
    Preparation options = defaults;
    assert_true(prepare_detected(kim.matrix, kim.design, &options, (Task){}, nullptr, nullptr));
    assert_int_equal(kim.matrix->gene_count, 18423);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_scale_is_recognised),
        cmocka_unit_test(an_impossible_scale_is_refused),
        cmocka_unit_test(undetected_genes_go_on_either_scale),
        cmocka_unit_test(unmethylated_probes_of_a_large_array_stay),
        cmocka_unit_test(leaving_out_every_gene_is_an_error),
        cmocka_unit_test(quantiles_share_ties_but_keep_the_minimum_lowest),
        cmocka_unit_test(log_cpm_counts_the_genes_that_were_left_out),
        cmocka_unit_test(medians_are_made_equal_or_refused),
        cmocka_unit_test(an_empty_library_is_named),
        cmocka_unit_test(usable_rows_agree_with_counting),
        cmocka_unit_test(rows_of_one_gene_are_averaged_but_dates_are_not),
        cmocka_unit_test(variability_is_measured_within_the_stages),
        cmocka_unit_test(imputation_equals_an_exhaustive_search),
        cmocka_unit_test(singh_keeps_12109_genes_for_pairs),
        cmocka_unit_test(kim_has_18423_detected_genes),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
