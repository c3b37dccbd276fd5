#include "tests/support/check.h"

#include <gsl/gsl_statistics_double.h>

#include "core/rivals/daga.h"
#include "core/rivals/ecf.h"
#include "core/rivals/fisher.h"
#include "tests/support/pair_cases.h"
#include "tests/support/twin.h"

TEST(ecf_has_its_reference_values) {
    const double values[3][11] = {{1, 2, 3, 4, 5, 2, 3, 5, 7, 8, 9},
                                  {2, 1, 4, 3, 7, 9, 6, 7, 3, 4, 1}};
    g_auto(Staged) study = {design_from_sizes((size_t[]){5, 6}, 2),
                            named_matrix(3, 11, (const double *)values)};
    g_autoptr(PairData) data = study_data(&study, CORRELATION_PEARSON, nullptr);
    g_autoptr(Labelling) labelling = labelling_observed(data, (Task){}, nullptr);
    EcfStatistic ecf = ecf_statistic(data->sizes);
    Pair pair = labelling_pair(labelling, 0, 1);
    const Moments *x = &pair.moments[0], *y = &pair.moments[1];
    assert_near(ecf_of_order(&ecf.base, pair.r, x, y), 5.40227026046, 1e-10);
    assert_near(ecf_of_order(&ecf.base, pair.r, y, x), 5.38489019175, 1e-10);
}

static double twin_statistic(PairMethod method, TwinPair pair) {
    TwinPair turned = {pair.y, pair.x, {pair.sizes[0], pair.sizes[1]}};
    return method == FISHER ? twin_fisher(pair)
           : method == ECF  ? fmin(twin_ecf(pair), twin_ecf(turned))
                            : twin_z(pair, LATE) / twin_z(pair, EARLY);
}

TEST(each_statistic_matches_its_plain_formula) {
    Random random = random_stream(1, 0);
    g_auto(Staged) study = noise_study(80, 14, 23, &random);
    add_hubs(&study, 3, 1, &random);
    for (PairMethod method = FISHER; method <= DAGA; method++) {
        g_auto(Found) found = run_pairs(&study, (PairJob){method, {1, 19, 5, 0.5}});
        assert_true(found.ranking->stored > 10);
        for (size_t i = 0; i < found.ranking->stored; i++) {
            const Kept *kept = &found.ranking->pairs[i];
            TwinPair pair = {
                matrix_row(study.matrix, kept->a), matrix_row(study.matrix, kept->b), {14, 23}};
            double plain = twin_statistic(method, pair);
            assert_near(found.details[i].statistic / plain, 1, 1e-9);
            assert_int_equal(kept->is_loss, fabs(twin_r(pair, EARLY)) > fabs(twin_r(pair, LATE)));
            if (method == FISHER)
                assert_near(found.details[i].p[0], erfc(plain / sqrt(2)), 1e-10);
            else
                assert_true(found.details[i].p[0] <= 0.5);
        }
    }
}

/* The progression scores rely on it. */
TEST(fisher_and_ecf_keep_the_same_pairs_when_the_stages_swap) {
    Random random = random_stream(2, 0);
    g_auto(Staged) study = noise_study(3, 9, 13, &random);
    size_t columns[22];
    for (size_t s = 0; s < 22; s++)
        columns[s] = (s + 9) % 22;
    g_auto(Staged) swapped = {design_from_sizes((size_t[]){13, 9}, 2),
                              matrix_select(study.matrix, columns, 22, (Task){}, nullptr)};
    double values[2][2];
    for (int order = 0; order < 2; order++) {
        g_autoptr(PairData) data =
            study_data(order ? &swapped : &study, CORRELATION_PEARSON, nullptr);
        g_autoptr(Labelling) labelling = labelling_observed(data, (Task){}, nullptr);
        Pair pair = labelling_pair(labelling, 0, 1);
        Statistic statistics[] = {fisher_statistic(data->sizes), ecf_statistic(data->sizes).base};
        for (int i = 0; i < 2; i++)
            statistics[i].measure(&statistics[i], &pair, &values[i][order]);
    }
    for (int i = 0; i < 2; i++)
        assert_near(values[i][0] / values[i][1], 1, 1e-12);
}

TEST(ecf_s_cut_holds_its_level_on_independent_normal_genes) {
    enum { PAIRS = 20000 };
    Random random = random_stream(3, 0);
    g_auto(Staged) small = noise_study(3, 6, 15, &random);
    g_auto(Found) found = run_pairs(&small, (PairJob){ECF, {1, 0, 1}});
    g_auto(Staged) study = noise_study(2 * (size_t)PAIRS, 6, 15, &random);
    double beyond = 0;
    for (size_t i = 0; i < PAIRS; i++)
        beyond += twin_ecf((TwinPair){matrix_row(study.matrix, 2 * i),
                                      matrix_row(study.matrix, 2 * i + 1),
                                      {6, 15}}) > found.bars[0].of[0];
    assert_near(beyond / PAIRS, 0.05, 0.005);
}

TEST(daga_s_cuts_are_its_null_s_quantiles) {
    /* Two centred normals give a Cauchy distribution. */
    DagaStatistic cauchy = daga_statistic((DagaNull){{0, 0}, {0.2, 0.3}}, 0.05);
    assert_near(cauchy.high, 1.5 * tan(0.475 * G_PI), 1e-6);
    assert_near(cauchy.low, -cauchy.high, 1e-6);

    enum { DRAWS = 100000 };
    Random random = random_stream(4, 0);
    const DagaNull nulls[] = {
        {{0.2, 0.1}, {0.3, 0.25}}, {{1, 0.9}, {0.2, 0.2}}, {{1, -2}, {0.1, 0.3}}};
    for (size_t n = 0; n < G_N_ELEMENTS(nulls); n++) {
        DagaStatistic daga = daga_statistic(nulls[n], 0.1);
        double below = 0, above = 0;
        for (int i = 0; i < DRAWS; i++) {
            Pair pair = {};
            for (int stage = 0; stage < STAGES; stage++)
                pair.z[stage] = nulls[n].mean[stage] + nulls[n].sd[stage] * random_normal(&random);
            double ratio = pair.z[LATE] / pair.z[EARLY], score;
            below += ratio < daga.low;
            above += ratio > daga.high;
            if (i % 100 == 0) {
                Details details = statistic_details(&daga.base, &pair, 0, &score);
                assert_int_equal(score > 1, ratio < daga.low || ratio > daga.high);
                assert_int_equal(score > 1, details.p[0] < 0.1);
            }
        }
        assert_near(below / DRAWS, 0.05, 0.003);
        assert_near(above / DRAWS, 0.05, 0.003);
    }
}

TEST(daga_fits_its_null_to_all_pairs) {
    Random random = random_stream(5, 0);
    g_auto(Staged) study = noise_study(20, 8, 11, &random);
    g_autoptr(PairData) data = study_data(&study, CORRELATION_PEARSON, nullptr);
    g_auto(Found) found = {};
    DagaStatistic daga;
    assert_true(
        daga_run(data, &(SearchOptions){1, 0, 1, 0.05, 10}, (Task){}, &found, &daga, nullptr));
    for (int stage = 0; stage < STAGES; stage++) {
        double z[190];
        for (size_t a = 0, i = 0; a < 20; a++)
            for (size_t b = 0; b < a; b++)
                z[i++] = twin_z(
                    (TwinPair){matrix_row(study.matrix, a), matrix_row(study.matrix, b), {8, 11}},
                    stage);
        assert_near(daga.null.mean[stage], gsl_stats_mean(z, 1, 190), 1e-12);
        assert_near(daga.null.sd[stage], gsl_stats_sd(z, 1, 190), 1e-12);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ecf_has_its_reference_values),
        cmocka_unit_test(each_statistic_matches_its_plain_formula),
        cmocka_unit_test(fisher_and_ecf_keep_the_same_pairs_when_the_stages_swap),
        cmocka_unit_test(ecf_s_cut_holds_its_level_on_independent_normal_genes),
        cmocka_unit_test(daga_s_cuts_are_its_null_s_quantiles),
        cmocka_unit_test(daga_fits_its_null_to_all_pairs),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
