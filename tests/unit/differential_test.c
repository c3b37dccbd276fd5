#include "tests/support/check.h"

#include "core/differential/differential.h"
#include "core/differential/scorer.h"
#include "tests/support/fixture.h"
#include "tests/support/staged.h"

static int compare_rows(const void *a, const void *b) {
    return (int)((const TestedGene *)a)->row - (int)((const TestedGene *)b)->row;
}

static Differential *ranked(const Matrix *matrix, const Design *design, DifferentialTest test,
                            size_t permutations, int threads) {
    g_autoptr(Control) control = control_new(threads);
    g_autoptr(GError) error = nullptr;
    Differential *result =
        differential_test(matrix, design, &(DifferentialOptions){test, permutations, 1},
                          task_whole(control), nullptr, &error);
    assert_ok(result, error);
    return result;
}

/* With the genes back in the matrix's order. */
static Differential *by_row(const Matrix *matrix, const Design *design, DifferentialTest test) {
    Differential *result = ranked(matrix, design, test, 100, 1);
    qsort(result->genes, result->gene_count, sizeof(TestedGene), compare_rows);
    return result;
}

static size_t count_significant(const Differential *result) {
    size_t count = 0;
    for (size_t i = 0; i < result->gene_count; i++)
        count += result->genes[i].q <= 0.1;
    return count;
}

TEST(classical_tests_agree_with_r) {
    g_autoptr(Matrix) all = fixture("classical_genes");
    for (size_t stages = 2; stages <= 3; stages++) {
        g_autoptr(Design) design = design_from_sizes((size_t[]){7, 5, 8}, stages);
        g_autoptr(Matrix) matrix =
            matrix_select(all, design->columns, design->sample_count, (Task){}, nullptr);
        g_autoptr(Matrix) r = fixture(stages == 2 ? "classical_2" : "classical_3");
        g_autoptr(Differential) t = by_row(matrix, design, TEST_T);
        g_autoptr(Differential) unchecked = ranked(matrix, design, TEST_T, 0, 1);
        qsort(unchecked->genes, unchecked->gene_count, sizeof(TestedGene), compare_rows);
        g_autoptr(Differential) wilcoxon = by_row(matrix, design, TEST_WILCOXON);
        g_autoptr(Differential) f = by_row(matrix, design, TEST_F);
        g_autoptr(Differential) copa = by_row(matrix, design, TEST_COPA);
        g_autoptr(Differential) outliers = by_row(matrix, design, TEST_OUTLIER_SUM);
        for (size_t g = 0; g < matrix->gene_count; g++) {
            assert_relative(t->genes[g].p, fixture_value(r, g, "t_p"), 1e-8);
            assert_relative(unchecked->genes[g].q, fixture_value(r, g, "t_q"), 1e-8);
            assert_true(t->genes[g].q >= unchecked->genes[g].q);
            assert_near(t->genes[g].change, fixture_value(r, g, "change"), 1e-8);
            assert_relative(wilcoxon->genes[g].p, fixture_value(r, g, "wilcoxon_p"), 1e-8);
            assert_near(f->genes[g].statistic, fixture_value(r, g, "f"), 1e-6);
            assert_relative(f->genes[g].p, fixture_value(r, g, "f_p"), 1e-8);
            assert_relative(copa->genes[g].statistic, fixture_value(r, g, "copa"), 1e-8);
            assert_relative(outliers->genes[g].statistic, fixture_value(r, g, "outlier_sum"), 1e-8);
            if (stages == 2)
                assert_true(t->genes[g].statistic * t->genes[g].change >= -1e-12);
        }
    }
}

TEST(sam_agrees_with_samr_on_the_same_shuffles) {
    g_autoptr(Matrix) matrix = fixture("sam_genes");
    g_autoptr(Design) design = design_from_sizes((size_t[]){4, 5, 3}, 3);
    for (int large = 1; large >= 0; large--) {
        g_autoptr(Matrix) r = fixture(large ? "sam_520" : "sam_100");
        matrix->gene_count = r->gene_count;
        g_autoptr(Differential) sam = by_row(matrix, design, TEST_SAM);
        for (size_t g = 0; g < matrix->gene_count; g++) {
            assert_relative(sam->genes[g].statistic, fixture_value(r, g, "d"), 1e-8);
            assert_relative(sam->genes[g].p, fixture_value(r, g, "p"), 1e-4);
            assert_near(sam->genes[g].samr_q, fixture_value(r, g, "q"), 1e-5);
        }
    }
}

TEST(a_shuffle_scores_as_the_shuffled_matrix_does) {
    g_autoptr(Matrix) matrix = fixture("classical_genes");
    g_autoptr(Design) design = design_from_sizes((size_t[]){7, 5, 8}, 3);
    size_t order[20];
    design_shuffle(design, 5, 0, order);
    g_autoptr(Matrix) moved = matrix_select(matrix, order, 20, (Task){}, nullptr);
    for (DifferentialTest test = TEST_T; test <= TEST_BARCODE; test++) {
        g_autoptr(Scorer) original = scorer_new(matrix, design, test, (Task){}, nullptr);
        g_autoptr(Scorer) shuffled = scorer_new(moved, design, test, (Task){}, nullptr);
        original->sam = shuffled->sam = (SamScale){1, 1, 0.1};
        double expected[40], actual[40];
        scorer_run(original, order, 1, actual);
        scorer_run(shuffled, design->columns, 1, expected);
        for (size_t g = 0; g < 40; g++)
            assert_relative(fabs(actual[g]), fabs(expected[g]), 1e-9);
    }
}

TEST(ranking_alone_gives_the_order_of_the_whole_test) {
    g_autoptr(Design) design = design_from_sizes((size_t[]){12, 9, 15}, 3);
    g_autoptr(Matrix) matrix = noise_matrix(203, 36, 4);
    g_autoptr(Control) control = control_new(3);
    for (size_t p = 0; p < 36; p++)
        matrix_row(matrix, 70)[p] = 1;
    for (int with_gaps = 0; with_gaps < 2; with_gaps++) {
        for (size_t g = 0; with_gaps && g < 203; g += 3)
            for (size_t p = g % 2; p < 36; p += 2)
                matrix_row(matrix, g)[p] = NAN;
        for (DifferentialTest test = TEST_T; test <= TEST_BARCODE; test++) {
            g_autoptr(Differential) whole = ranked(matrix, design, test, 50, 1);
            size_t order[203];
            assert_true(
                differential_rank(matrix, design, test, task_whole(control), order, nullptr));
            for (size_t rank = 0; rank < 203; rank++)
                assert_int_equal(order[rank], whole->genes[rank].row);
        }
    }
}

TEST(every_test_finds_planted_genes_at_any_thread_count) {
    g_autoptr(Design) design = design_from_sizes((size_t[]){30, 30, 12}, 3);
    g_autoptr(Matrix) matrix = noise_matrix(300, 72, 1);
    for (size_t g = 0; g < 10; g++)
        for (size_t p = 60; p < 72; p++)
            matrix_row(matrix, g)[p] += 14;
    for (DifferentialTest test = TEST_T; test <= TEST_BARCODE; test++) {
        g_autoptr(Differential) one = ranked(matrix, design, test, 100, 1);
        g_autoptr(Differential) three = ranked(matrix, design, test, 100, 3);
        assert_memory_equal(one->genes, three->genes, 300 * sizeof(TestedGene));
        for (size_t rank = 0; rank < 10; rank++) {
            assert_in_range(one->genes[rank].row, 0, 9);
            /* A shuffle leaves a stage enough of the outliers to match its top percentile. */
            assert_true(one->genes[rank].q <= 0.1 || test == TEST_COPA);
        }
    }
}

TEST(noise_is_rarely_significant) {
    g_autoptr(Design) design = design_from_sizes((size_t[]){14, 10, 12}, 3);
    for (DifferentialTest test = TEST_T; test <= TEST_BARCODE; test++) {
        size_t reporting = 0;
        for (uint64_t seed = 0; seed < 60; seed++) {
            g_autoptr(Matrix) matrix = noise_matrix(100, 36, seed);
            g_autoptr(Differential) result = ranked(matrix, design, test, 100, 1);
            reporting += count_significant(result) > 0;
        }
        assert_in_range(reporting, 0, 13);
    }
}

/* With 0 permutations, q is the textbook's alone. */
TEST(a_small_stage_of_skewed_values_is_rarely_significant) {
    g_autoptr(Design) design = design_from_sizes((size_t[]){30, 20, 5}, 3);
    for (DifferentialTest test = TEST_T; test <= TEST_F; test++) {
        size_t reporting[2] = {};
        for (uint64_t seed = 0; seed < 60; seed++) {
            g_autoptr(Matrix) matrix = noise_matrix(300, 55, seed);
            for (double *value = matrix->values; value < matrix_row(matrix, 300); value++)
                *value = test == TEST_WILCOXON ? *value > 1.6 : exp(*value);
            for (size_t checked = 0; checked < 2; checked++) {
                g_autoptr(Differential) result = ranked(matrix, design, test, 100 * checked, 1);
                reporting[checked] += count_significant(result) > 0;
            }
        }
        print_message("of 60 runs, %zu report unchecked and %zu checked\n", reporting[0],
                      reporting[1]);
        assert_in_range(reporting[0], 20, 60);
        assert_in_range(reporting[1], 0, 13);
    }
}

TEST(checking_costs_little_on_normal_values) {
    g_autoptr(Design) design = design_from_sizes((size_t[]){20, 20, 3}, 3);
    g_autoptr(Matrix) matrix = noise_matrix(1000, 43, 1);
    for (size_t g = 0; g < 200; g++)
        for (size_t p = 0; p < 20; p++)
            matrix_row(matrix, g)[p] += g == 0 ? 20 : 1.5;
    for (DifferentialTest test = TEST_T; test <= TEST_F; test++) {
        g_autoptr(Differential) textbook = ranked(matrix, design, test, 0, 1);
        g_autoptr(Differential) checked = ranked(matrix, design, test, 200, 1);
        assert_in_range(count_significant(checked), 190, count_significant(textbook));
        assert_true(checked->genes[0].q == textbook->genes[0].q);
    }
}

TEST(blocks_remove_a_batch_effect_and_reveal_a_paired_one) {
    g_autoptr(Design) design = design_from_sizes((size_t[]){20, 20}, 2);
    g_autoptr(Matrix) batched = noise_matrix(200, 40, 1), paired = noise_matrix(200, 40, 2);
    g_autoptr(Matrix) patients = noise_matrix(200, 20, 3);
    for (size_t g = 0; g < 200; g++)
        for (size_t p = 0; p < 40; p++) {
            matrix_row(batched, g)[p] += 5 * (p >= 16 && p < 36);
            matrix_row(paired, g)[p] +=
                8 * matrix_row(patients, g)[p % 20] + 2 * (g < 20 && p >= 20);
        }
    for (DifferentialTest test = TEST_T; test <= TEST_SAM; test++) {
        g_clear_pointer(&design->blocks, g_free);
        g_autoptr(Differential) fooled = ranked(batched, design, test, 200, 1);
        g_autoptr(Differential) blind = ranked(paired, design, test, 200, 1);
        assert_in_range(count_significant(fooled), 150, 200);
        assert_in_range(count_significant(blind), 0, 2);

        design->blocks = g_new(size_t, 40);
        design->block_count = 20;
        for (size_t p = 0; p < 40; p++)
            design->blocks[p] = p >= 16 && p < 36;
        g_autoptr(Differential) by_batch = ranked(batched, design, test, 200, 1);
        assert_in_range(count_significant(by_batch), 0, 2);
        for (size_t p = 0; p < 40; p++)
            design->blocks[p] = p % 20;
        g_autoptr(Differential) by_patient = ranked(paired, design, test, 200, 1);
        assert_in_range(count_significant(by_patient), 19, 26);
    }
}

TEST(genes_that_cannot_be_judged_come_last) {
    g_autoptr(Design) design = design_from_sizes((size_t[]){3, 3}, 2);
    g_autoptr(Matrix) matrix = named_matrix(4, 6, (double[]){0.1, 0.1, 0.1, 0.1, 0.1, 0.1, //
                                                             NAN, NAN, NAN, NAN, NAN, NAN, //
                                                             1,   2,   4,   NAN, NAN, NAN, //
                                                             1,   2,   3,   7,   8,   9});
    for (DifferentialTest test = TEST_T; test <= TEST_BARCODE; test++) {
        g_autoptr(Differential) result = ranked(matrix, design, test, 50, 1);
        for (size_t rank = 0; rank < 4; rank++) {
            TestedGene gene = result->genes[rank];
            assert_true(gene.p > 0 && gene.p <= 1 && gene.q >= gene.p);
            assert_true(gene.row > 1 || (rank > 0 && gene.p == 1));
        }
    }
}

TEST(the_barcode_passes_over_a_range_that_it_cannot_divide) {
    g_autoptr(Design) design = design_from_sizes((size_t[]){3, 3}, 2);
    g_autoptr(Matrix) matrix = named_matrix(2, 6,
                                            (double[]){-1e308, 1e308, 0, 0, 0, 0, //
                                                       7.4e-321, 0, 0, 0, 0, 0});
    g_autoptr(Differential) result = by_row(matrix, design, TEST_BARCODE);
    for (size_t g = 0; g < 2; g++)
        assert_true(isnan(result->genes[g].statistic) && result->genes[g].p == 1);
}

TEST(no_test_of_means_judges_a_gene_whose_squares_overflow) {
    g_autoptr(Design) design = design_from_sizes((size_t[]){3, 3}, 2);
    g_autoptr(Matrix) matrix = named_matrix(3, 6,
                                            (double[]){-1e308, 0, 0, 1e308, 0, 0, //
                                                       -1e160, 0, 0, 1e160, 0, 0, //
                                                       1, 2, 4, 3, 5, 6});
    const DifferentialTest tests[] = {TEST_T, TEST_F, TEST_SAM};
    for (size_t t = 0; t < G_N_ELEMENTS(tests); t++) {
        g_autoptr(Differential) result = by_row(matrix, design, tests[t]);
        for (size_t g = 0; g < 2; g++)
            assert_true(isnan(result->genes[g].statistic) && result->genes[g].p == 1);
        assert_true(result->genes[2].statistic > 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(classical_tests_agree_with_r),
        cmocka_unit_test(sam_agrees_with_samr_on_the_same_shuffles),
        cmocka_unit_test(a_shuffle_scores_as_the_shuffled_matrix_does),
        cmocka_unit_test(ranking_alone_gives_the_order_of_the_whole_test),
        cmocka_unit_test(every_test_finds_planted_genes_at_any_thread_count),
        cmocka_unit_test(noise_is_rarely_significant),
        cmocka_unit_test(a_small_stage_of_skewed_values_is_rarely_significant),
        cmocka_unit_test(checking_costs_little_on_normal_values),
        cmocka_unit_test(blocks_remove_a_batch_effect_and_reveal_a_paired_one),
        cmocka_unit_test(genes_that_cannot_be_judged_come_last),
        cmocka_unit_test(the_barcode_passes_over_a_range_that_it_cannot_divide),
        cmocka_unit_test(no_test_of_means_judges_a_gene_whose_squares_overflow),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
