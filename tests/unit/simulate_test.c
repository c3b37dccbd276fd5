#include "tests/support/check.h"

#include <gsl/gsl_statistics_double.h>

#include "core/simulate/simulate.h"
#include "tests/support/staged.h"

static const double *stage_values(const Study *study, const char *gene, size_t first) {
    return matrix_row(study->matrix, row_named(study->matrix, gene)) + first;
}

TEST(the_bsm_model_plants_each_switching_profile_equally) {
    const size_t positives[] = {60, 180, 200}, profiles[] = {2, 6, 12};
    for (size_t stages = 2; stages <= 4; stages++) {
        g_auto(Study) study = {};
        g_autoptr(GArray) truth =
            simulate_study(&(Simulation){MODEL_BSM, stages, 50, 5000, 1}, &study, nullptr);
        assert_int_equal(truth->len, positives[stages - 2]);
        g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
        for (size_t i = 0; i < truth->len; i++) {
            const Planted *planted = &g_array_index(truth, Planted, i);
            g_hash_table_add(seen, (void *)planted->effect);
            g_auto(GStrv) states = g_strsplit(planted->effect, ".", -1);
            size_t changes = 0;
            for (size_t k = 0; k < stages; k++) {
                double mean = gsl_stats_mean(stage_values(&study, planted->gene, 50 * k), 1, 50);
                assert_string_equal(states[k], mean > 0.5 ? "1" : "-1");
                changes += k > 0 && strcmp(states[k], states[k - 1]) != 0;
            }
            assert_in_range(changes, 1, 2);
        }
        assert_int_equal(g_hash_table_size(seen), profiles[stages - 2]);
        assert_near(gsl_stats_min(study.matrix->values, 1, stages * 250000), 0, 0);
        assert_near(gsl_stats_max(study.matrix->values, 1, stages * 250000), 1, 0);
    }
}

TEST(the_sig_model_correlates_its_pairs_in_one_stage) {
    g_auto(Study) study = {};
    g_autoptr(GArray) truth =
        simulate_study(&(Simulation){MODEL_SIG, 2, 400, 1000, 1}, &study, nullptr);
    assert_int_equal(truth->len, 760);
    size_t gains = 0, shifted = 0;
    for (size_t i = 0; i < truth->len; i++) {
        const Planted *pair = &g_array_index(truth, Planted, i);
        bool gain = strcmp(pair->effect, "gain") == 0;
        gains += gain;
        assert_true(row_named(study.matrix, pair->gene) < row_named(study.matrix, pair->partner));
        for (size_t k = 0; k < 2; k++)
            assert_near(gsl_stats_correlation(stage_values(&study, pair->gene, 400 * k), 1,
                                              stage_values(&study, pair->partner, 400 * k), 1, 400),
                        k == gain ? 0.8 : 0, 0.2);
    }
    assert_int_equal(gains, 380);
    for (size_t g = 0; g < 1000; g++) {
        const double *row = matrix_row(study.matrix, g);
        shifted += fabs(gsl_stats_mean(row, 1, 400) - gsl_stats_mean(row + 400, 1, 400)) > 0.5;
    }
    assert_in_range(shifted, 250, 350);
}

TEST(every_small_size_works_and_repeats) {
    for (Model model = MODEL_BSM; model <= MODEL_MIXED; model++)
        for (size_t genes = 10; genes < 520; genes += 9) {
            Simulation simulation = {model, model == MODEL_SIG ? 2 : 2 + genes % 11, 4, genes, 7};
            g_auto(Study) first = {};
            g_auto(Study) second = {};
            g_autoptr(GArray) truth = simulate_study(&simulation, &first, nullptr);
            g_array_unref(simulate_study(&simulation, &second, nullptr));
            assert_true(truth->len >= 2);
            assert_memory_equal(first.matrix->values, second.matrix->values,
                                genes * first.matrix->sample_count * sizeof(double));
            g_autoptr(GArray) stages = sheet_levels(first.sheet, sheet_find(first.sheet, "stage"));
            assert_int_equal(stages->len, simulation.stage_count);
        }
}

TEST(impossible_sizes_are_refused) {
    const struct {
        Simulation simulation;
        const char *field;
    } cases[] = {{{MODEL_SIG, 3, 10, 100}, "stage_count"},
                 {{MODEL_BSM, 13, 10, 100}, "stage_count"},
                 {{MODEL_SIG, 2, 3, 100}, "samples_per_stage"},
                 {{MODEL_BSM, 2, 10, 5}, "gene_count"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Study) study = {};
        g_autoptr(GError) error = nullptr;
        assert_null(simulate_study(&cases[i].simulation, &study, &error));
        assert_string_equal(error_field(error), cases[i].field);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_bsm_model_plants_each_switching_profile_equally),
        cmocka_unit_test(the_sig_model_correlates_its_pairs_in_one_stage),
        cmocka_unit_test(every_small_size_works_and_repeats),
        cmocka_unit_test(impossible_sizes_are_refused),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
