#include "tests/support/check.h"

#include "core/prep/prepare.h"
#include "core/sig/progression.h"
#include "core/sig/sig.h"
#include "core/simulate/simulate.h"
#include "tests/support/pair_cases.h"
#include "tests/support/twin.h"

#define assert_digits(actual, expected) assert_near((actual) / (expected), 1, 3e-8)

TEST(the_null_has_its_reference_values) {
    Null wide = {0.1, 0.4, 2}, narrow = {0, 0.2, 0.05};
    const double expected[][2] = {{0.0393314332, 0.00896152458}, {0.0909011023, 0.342259492},
                                  {0.557425482, 0.0569296917},   {0.211944424, 0.0171099051},
                                  {0.119036682, 1.254464e-05},   {0.00104800695, 4.1753772e-07}};
    for (Direction d = GAIN; d <= LOSS; d++) {
        assert_digits(null_density(&wide, d, 0, -3), expected[0][d]);
        assert_digits(null_density(&wide, d, 0, 0.5), expected[1][d]);
        assert_digits(null_tail(&wide, d, 0, 3), expected[2][d]);
        assert_digits(null_tail(&wide, d, 0, 10), expected[3][d]);
        assert_digits(null_tail(&wide, d, 0.15, 10), expected[4][d]);
        assert_digits(null_tail(&narrow, d, 0.15, 5), expected[5][d]);
    }
}

TEST(tail_density_and_bar_agree_with_each_other_and_with_draws) {
    enum { DRAWS = 20000 };
    Random random = random_stream(1, 0);
    for (int run = 0; run < 40; run++) {
        Null null = {0.5 * random_normal(&random), exp(random_normal(&random) - 2),
                     exp(2 * random_normal(&random) - 2)};
        Direction d = run % 2;
        double floor = run % 4 < 2 ? 1e-6 : 0.2, bar = null_bar(&null, d, floor, 0.05), beyond = 0;
        assert_near(null_tail(&null, d, floor, bar), 0.05, 1e-7);
        double step = 1e-4 * bar;
        double fall =
            null_tail(&null, d, floor, bar - step) - null_tail(&null, d, floor, bar + step);
        double density = null_density(&null, d, floor, bar) + null_density(&null, d, floor, -bar);
        assert_near(fall / (2 * step) / density, 1, 1e-3);
        for (int i = 0; i < DRAWS; i++) {
            double z[2] = {null.mean + null.sd * random_normal(&random)};
            z[1] = z[0] + sqrt(null.step_variance) * random_normal(&random);
            beyond += fabs(z[!d]) >= bar * fmax(fabs(z[d]), floor);
        }
        assert_near(beyond / DRAWS, 0.05, 0.006);
    }
}

TEST(a_p_value_is_never_zero) {
    assert_true(null_tail(&(Null){0, 0.01, 0.0001}, GAIN, 0.15, 48) > 0);
    assert_true(null_tail(&(Null){}, LOSS, 0.15, 3) > 0);
}

static Staged planted_study(size_t genes, GHashTable *truth) {
    g_auto(Study) study = {};
    g_autoptr(GArray) planted =
        simulate_study(&(Simulation){MODEL_SIG, 2, 50, genes, 1}, &study, nullptr);
    for (size_t i = 0; truth && i < planted->len; i++) {
        const Planted *pair = &g_array_index(planted, Planted, i);
        g_hash_table_add(truth, g_strjoin(" ", pair->gene, pair->partner, pair->effect, nullptr));
    }
    const char **labels = sheet_find(study.sheet, "stage")->cells;
    g_autofree char *stages = g_strjoin(",", labels[0], labels[99], nullptr);
    return stage_study(&study, stages, nullptr);
}

TEST(planted_pairs_are_found) {
    g_autoptr(GHashTable) truth = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    g_auto(Staged) study = planted_study(1000, truth);
    g_auto(Found) found = run_pairs(&study, (PairJob){SIG, {1, 199, 30}, .threads = 2});
    size_t significant = ranking_significant(found.ranking, 0.1), planted = 0;
    for (size_t i = 0; i < significant; i++) {
        const Kept *kept = &found.ranking->pairs[i];
        const Gene *genes = study.matrix->genes;
        g_autofree char *key = g_strjoin(" ", genes[kept->a].name, genes[kept->b].name,
                                         kept->direction == GAIN ? "gain" : "loss", nullptr);
        planted += g_hash_table_contains(truth, key);
    }
    assert_int_equal(g_hash_table_size(truth), 760);
    assert_in_range(planted, 600, 760);
    assert_in_range(significant, planted, planted + planted / 9);
}

typedef struct {
    PairData *data;
    Found found;
    Null *nulls;
} Result;

static void result_clear(Result *result) {
    pair_data_free(result->data);
    found_clear(&result->found);
    g_free(result->nulls);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Result, result_clear)

static Result run_sig(const Staged *study, SigOptions options) {
    Result result = {study_data(study, CORRELATION_PEARSON, nullptr)};
    assert_true(sig_run(result.data, &options, &(SearchOptions){1, 99, 20, 0.05, 100000}, (Task){},
                        &result.found, &result.nulls, nullptr));
    return result;
}

TEST(one_direction_keeps_that_direction_s_pairs) {
    g_auto(Staged) study = planted_study(200, nullptr);
    g_auto(Result) both = run_sig(&study, (SigOptions){1, NAN});
    g_auto(Result) gain = run_sig(&study, (SigOptions){1, NAN, .directions = DIRECTIONS_GAIN});
    g_auto(Result) loss = run_sig(&study, (SigOptions){1, NAN, .directions = DIRECTIONS_LOSS});
    const Ranking *all = both.found.ranking;
    assert_true(all->gains > 50 && all->losses > 50);
    assert_int_equal(ranking_kept(gain.found.ranking), all->gains);
    assert_int_equal(ranking_kept(loss.found.ranking), all->losses);
    assert_near(ranking_expected(gain.found.ranking) + ranking_expected(loss.found.ranking),
                ranking_expected(all), 1e-9);
}

TEST(the_paper_s_selection_keeps_the_pairs_with_both_p_values_below_alpha) {
    Random random = random_stream(2, 0);
    g_auto(Staged) study = noise_study(40, 12, 15, &random);
    g_auto(Result) result = run_sig(&study, (SigOptions){0, 2, SELECTION_NOMINAL});
    size_t passing = 0;
    for (size_t a = 0; a < 40; a++) {
        double sum = 0;
        for (size_t b = 0; b < 40; b++) {
            TwinPair pair = {matrix_row(study.matrix, a), matrix_row(study.matrix, b), {12, 15}};
            sum += a == b ? 0 : twin_z(pair, EARLY);
            for (Direction d = GAIN; b < a && d <= LOSS; d++) {
                double size = fabs(twin_z(pair, !d) / twin_z(pair, (int)d));
                passing += null_tail(&result.nulls[a], d, 0, size) < 0.05 &&
                           null_tail(&result.nulls[b], d, 0, size) < 0.05;
            }
        }
        assert_near(result.nulls[a].mean, sum / 39, 1e-12);
    }
    assert_true(passing > 20);
    assert_int_equal(result.found.ranking->stored, passing);
    assert_true(isnan(result.found.details[0].adjusted_p));
}

TEST(singh_s_study_has_its_reference_pairs) {
    g_auto(Staged) study = shared_staged("singh2002_prostate", "normal,tumor", nullptr);
    Preparation preparation = {.min_cpm = 1, .max_missing = 0.6};
    assert_true(
        prepare_for_pairs(study.matrix, study.design, &preparation, (Task){}, nullptr, nullptr));
    assert_int_equal(study.matrix->gene_count, 12109);
    g_autoptr(PairData) data = study_data(&study, CORRELATION_PEARSON, nullptr);
    g_autoptr(Labelling) labelling = labelling_observed(data, (Task){}, nullptr);
    SigStatistic sig = sig_statistic(data->sizes, 1, nullptr);
    const char *names[][2] = {{"36203_at", "1081_at"}, {"40501_s_at", "36174_at"}};
    const double expected[][3] = {{0.028106, 0.858488, 8.82712}, {0.905203, 0.140115, 10.5021}};
    for (Direction d = GAIN; d <= LOSS; d++) {
        Pair pair = labelling_pair(labelling, row_named(study.matrix, names[d][0]),
                                   row_named(study.matrix, names[d][1]));
        double values[MAX_DIRECTIONS];
        sig.base.measure(&sig.base, &pair, values);
        assert_near(pair.r[EARLY], expected[d][0], 1e-6);
        assert_near(pair.r[LATE], expected[d][1], 1e-6);
        assert_near(values[d], expected[d][2], 1e-4);
    }
}

static Progression judge(const Result *result, size_t top, size_t permutations, int threads) {
    g_autoptr(Control) control = control_new(threads);
    SigStatistic sig = sig_statistic(result->data->sizes, 1, result->nulls);
    Progression progression;
    assert_true(progression_run(result->data, &(Rule){&sig.base, result->found.bars},
                                result->found.ranking->pairs, top, 1, permutations,
                                task_whole(control), &progression, nullptr));
    return progression;
}

TEST(planted_pairs_have_high_progression_scores) {
    g_auto(Staged) study = planted_study(700, nullptr);
    g_auto(Result) result = run_sig(&study, (SigOptions){1, NAN});
    g_auto(Progression) one = judge(&result, 100, 99, 1);
    g_auto(Progression) two = judge(&result, 100, 99, 2);
    double sum = 0;
    for (size_t i = 0; i < 100; i++) {
        const Kept *kept = &result.found.ranking->pairs[i];
        Direction d = kept->direction;
        TwinPair pair = {
            matrix_row(study.matrix, kept->a), matrix_row(study.matrix, kept->b), {50, 50}};
        double p[2];
        for (int swapped = 0; swapped < 2; swapped++) {
            double size = twin_ratio(pair, (int)d ^ swapped);
            p[swapped] = fmax(null_tail(&result.nulls[kept->a], d, 1 / sqrt(47), size),
                              null_tail(&result.nulls[kept->b], d, 1 / sqrt(47), size));
        }
        assert_near(one.scores[i], log10(p[1] / p[0]), 1e-7);
        sum += one.scores[i];
    }
    assert_near(one.ps_mean, sum / 100, 1e-12);
    assert_true(one.rs == 0 && one.rs_p == 1 && one.ps_p < 0.05);
    assert_true(one.ps_mean == two.ps_mean && one.ps_p == two.ps_p);
    assert_memory_equal(one.shuffled, two.shuffled, sizeof one.shuffled);
}

TEST(progression_p_values_are_calibrated) {
    Random random = random_stream(3, 0);
    size_t runs = 0, low = 0;
    while (runs < 60) {
        g_auto(Staged) study = noise_study(60, 20, 20, &random);
        g_auto(Result) result = run_sig(&study, (SigOptions){1, NAN});
        if (result.found.ranking->stored == 0)
            continue;
        g_auto(Progression) progression = judge(&result, 1, 39, 1);
        runs++;
        low += progression.ps_p <= 0.2;
    }
    assert_in_range(low, 3, 21);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_null_has_its_reference_values),
        cmocka_unit_test(tail_density_and_bar_agree_with_each_other_and_with_draws),
        cmocka_unit_test(a_p_value_is_never_zero),
        cmocka_unit_test(planted_pairs_are_found),
        cmocka_unit_test(one_direction_keeps_that_direction_s_pairs),
        cmocka_unit_test(the_paper_s_selection_keeps_the_pairs_with_both_p_values_below_alpha),
        cmocka_unit_test(singh_s_study_has_its_reference_pairs),
        cmocka_unit_test(planted_pairs_have_high_progression_scores),
        cmocka_unit_test(progression_p_values_are_calibrated),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
