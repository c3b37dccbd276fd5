/* The engine's bars, rankings and q-values, against a search that tries every pair. */
#include "tests/support/check.h"

#include <gsl/gsl_multifit.h>
#include <stdlib.h>

#include "core/pairs/covariates.h"
#include "core/rivals/fisher.h"
#include "tests/support/pair_cases.h"
#include "tests/support/twin.h"

enum { GENES = 34, EARLY_SIZE = 10, LATE_SIZE = 18, SAMPLES = 28, SHUFFLES = 29, CONTROLS = 12 };
enum { DEPTH = 6 }; /* at alpha = 0.2 */

typedef struct {
    PairJob job;
    const Design *design;
    double observed[GENES][SAMPLES], pool[GENES][SAMPLES];
    double values[GENES][GENES][2]; /* of the labelling at hand */
    double maxima[GENES][2][SHUFFLES];
} Plain;

/* Shuffle `number` of the pool, or the observed values for -1. */
static void measure_all(Plain *plain, int number) {
    double rows[GENES][SAMPLES];
    size_t order[SAMPLES];
    design_shuffle(plain->design, plain->job.options.seed, (uint64_t)number, order);
    for (size_t g = 0; g < GENES; g++)
        for (size_t s = 0; s < SAMPLES; s++)
            rows[g][s] = number < 0 ? plain->observed[g][s] : plain->pool[g][order[s]];
    for (size_t a = 0; a < GENES; a++)
        for (size_t b = 0; b < a; b++) {
            TwinPair pair = {rows[a], rows[b], {EARLY_SIZE, LATE_SIZE}, plain->job.correlation};
            for (int d = 0; d < 2; d++)
                plain->values[a][b][d] = plain->values[b][a][d] = plain->job.method == SIG
                                                                      ? twin_ratio(pair, d)
                                                                  : d == 0 ? twin_fisher(pair)
                                                                           : 0;
        }
}

static void set_maxima(Plain *plain) {
    for (int k = 0; k < SHUFFLES; k++) {
        measure_all(plain, k);
        for (size_t i = 0; i < (size_t)GENES * GENES * 2; i++) {
            size_t a = i / 2 / GENES, b = i / 2 % GENES, d = i % 2;
            plain->maxima[a][d][k] = fmax(plain->maxima[a][d][k], plain->values[a][b][d]);
        }
    }
    for (size_t i = 0; i < (size_t)GENES * 2; i++)
        qsort(plain->maxima[i / 2][i % 2], SHUFFLES, sizeof(double), twin_falling);
}

static double score_of(const Plain *plain, size_t a, size_t b, size_t d) {
    return plain->values[a][b][d] /
           fmax(plain->maxima[a][d][DEPTH - 1], plain->maxima[b][d][DEPTH - 1]);
}

static void add_kept_scores(Plain *plain, int number, GArray *scores) {
    measure_all(plain, number);
    for (size_t a = 0; a < GENES; a++)
        for (size_t i = 0; i < 2 * a; i++) {
            double score = score_of(plain, a, i / 2, i % 2);
            if (score > 1 + TIE)
                g_array_append_val(scores, score);
        }
    g_array_sort(scores, twin_falling);
}

static double count_from(const double *values, size_t count, double least) {
    double found = 0;
    for (size_t i = 0; i < count; i++)
        found += values[i] >= least * (1 - TIE);
    return found;
}

static void compare_with_plain(const Staged *study, PairJob job) {
    g_autofree Plain *plain = g_new0(Plain, 1);
    plain->job = job;
    plain->design = study->design;
    memcpy(plain->observed, study->matrix->values, sizeof plain->observed);
    memcpy(plain->pool, study->matrix->values, sizeof plain->pool);
    for (size_t g = 0; g < GENES; g++) {
        twin_pool(plain->pool[g], EARLY_SIZE);
        twin_pool(plain->pool[g] + EARLY_SIZE, LATE_SIZE);
    }
    set_maxima(plain);
    g_autoptr(GArray) controls = g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(GArray) scores = g_array_new(FALSE, FALSE, sizeof(double));
    for (int k = 0; k < CONTROLS; k++)
        add_kept_scores(plain, SHUFFLES + k, controls);
    add_kept_scores(plain, -1, scores);

    g_auto(Found) found = run_pairs(study, job);
    const Ranking *ranking = found.ranking;
    for (size_t i = 0; i < (size_t)GENES * 2; i++)
        assert_near(found.bars[i / 2].of[i % 2], plain->maxima[i / 2][i % 2][DEPTH - 1], 1e-10);
    assert_true(scores->len > 5);
    assert_int_equal(ranking->stored, scores->len);
    assert_near(ranking_expected(ranking), (double)controls->len / CONTROLS, 1e-12);
    double q = 1;
    for (size_t i = scores->len; i-- > 0;) {
        const Kept *kept = &ranking->pairs[i];
        double score = g_array_index(scores, double, i);
        double value = plain->values[kept->a][kept->b][kept->direction];
        assert_near(kept->score, score, 1e-10);
        assert_near(score_of(plain, kept->a, kept->b, kept->direction), score, 1e-10);
        q = fmin(q, (1 + count_from((double *)controls->data, controls->len, score)) /
                        (CONTROLS * (double)(i + 1)));
        assert_near(ranking->q[i], q, 1e-12);
        double higher = fmax(count_from(plain->maxima[kept->a][kept->direction], SHUFFLES, value),
                             count_from(plain->maxima[kept->b][kept->direction], SHUFFLES, value));
        assert_near(found.details[i].adjusted_p, (1 + higher) / (SHUFFLES + 1), 1e-12);
    }
}

static Staged changing_study(size_t genes, size_t early, size_t late, Random *random) {
    Staged study = noise_study(genes, early, late, random);
    g_autofree double *factor = g_new0(double, early + late);
    for (size_t s = early; s < early + late; s++)
        factor[s] = random_normal(random);
    add_factor(&study, factor, 2, 6, random);
    return study;
}

TEST(a_search_equals_one_that_tries_every_pair) {
    Random random = random_stream(1, 0);
    for (uint64_t run = 0; run < 8; run++) {
        g_auto(Staged) study = changing_study(GENES, EARLY_SIZE, LATE_SIZE, &random);
        if (run / 4) {
            study.design->blocks = g_new(size_t, SAMPLES);
            study.design->block_count = 4;
            for (size_t s = 0; s < SAMPLES; s++)
                study.design->blocks[s] = s % 4;
        }
        compare_with_plain(
            &study, (PairJob){run % 2 ? FISHER : SIG, {run, SHUFFLES, CONTROLS, 0.2}, run / 2 % 2});
    }
}

TEST(storing_fewer_pairs_changes_no_count_and_hardly_a_q_value) {
    Random random = random_stream(2, 0);
    g_auto(Staged) study = changing_study(300, 30, 30, &random);
    PairJob job = {ECF, {1, 0, 20}, .threads = 2};
    g_auto(Found) all = run_pairs(&study, job);
    job.options.max_pairs = 40;
    g_auto(Found) few = run_pairs(&study, job);
    assert_true(all.ranking->stored > 1000);
    assert_int_equal(few.ranking->stored, 40);
    assert_int_equal(few.ranking->gains, all.ranking->gains);
    assert_int_equal(few.ranking->losses, all.ranking->losses);
    assert_true(ranking_expected(few.ranking) == ranking_expected(all.ranking));
    assert_memory_equal(few.ranking->levels, all.ranking->levels, 40 * sizeof(double));
    for (size_t i = 0; i < 40; i++)
        assert_near(few.ranking->q[i] / all.ranking->q[i], 1.005, 0.0051);
    double significant = (double)ranking_significant(all.ranking, 0.1);
    assert_true(significant > 200);
    assert_near((double)ranking_significant(few.ranking, 0.1), significant, 2);
}

TEST(ranges_of_shuffles_merge) {
    Random random = random_stream(3, 0);
    g_auto(Staged) study = changing_study(90, 12, 9, &random);
    g_autoptr(PairData) data = study_data(&study, CORRELATION_PEARSON, nullptr);
    Statistic statistic = fisher_statistic(data->sizes);
    const Shuffles ranges[] = {{5, 0, 100}, {5, 97, 3}, {5, 0, 97}};
    Maxima *maxima[3];
    for (size_t i = 0; i < 3; i++) {
        maxima[i] = maxima_new(90, 5, nullptr);
        assert_true(maxima_add_shuffles(maxima[i], data, &statistic, ranges[i], (Task){}, nullptr));
    }
    maxima_merge(maxima[1], maxima[2]);
    for (size_t gene = 0; gene < 90; gene++) {
        double bar = maxima_bar(maxima[0], gene, 0);
        assert_true(bar > 0 && bar == maxima_bar(maxima[1], gene, 0));
        assert_true(maxima_p(maxima[0], gene, 0, 1.05 * bar) ==
                    maxima_p(maxima[1], gene, 0, 1.05 * bar));
    }
    for (size_t i = 0; i < 3; i++)
        maxima_free(maxima[i]);
}

TEST(too_few_permutations_are_refused) {
    g_autoptr(GError) error = nullptr;
    assert_int_equal(maxima_depth(0.05, 1000, nullptr), 50);
    assert_int_equal(maxima_depth(0.05, 19, nullptr), 1);
    assert_int_equal(maxima_depth(0.29, 99, nullptr), 29);
    assert_int_equal(maxima_depth(0.05, 18, &error), 0);
    assert_contains(error->message, "at least 19");
}

/* Terms: a number, the stage itself, a rare batch, and a sum of the others. */
static void add_covariates(Design *design, Random *random) {
    design->covariate_count = 4;
    double (*terms)[SAMPLES] = (void *)(design->covariates = g_new(double, 4 * (size_t)SAMPLES));
    for (size_t s = 0; s < SAMPLES; s++) {
        terms[0][s] = 60 + 10 * random_normal(random);
        terms[1][s] = s < EARLY_SIZE ? 0.1 : 0.7;
        terms[2][s] = s == 3 || s > 22;
        terms[3][s] = 0.3 * terms[0][s] - terms[2][s];
    }
}

static void fit_residuals(const Design *design, const double *values, double *residuals) {
    for (size_t stage = 0; stage < STAGES; stage++) {
        size_t start = design->stage_starts[stage], count = design->stage_sizes[stage];
        double cells[SAMPLES][3], rest[12], squares;
        for (size_t i = 0; i < count; i++)
            memcpy(cells[i],
                   (double[]){1, design->covariates[start + i],
                              design->covariates[2 * (size_t)SAMPLES + start + i]},
                   sizeof cells[i]);
        gsl_matrix_view x = gsl_matrix_view_array(&cells[0][0], count, 3);
        gsl_vector_const_view y = gsl_vector_const_view_array(values + start, count);
        gsl_vector_view out = gsl_vector_view_array(residuals + start, count);
        gsl_vector_view fit = gsl_vector_view_array(rest, 3);
        gsl_matrix_view covariance = gsl_matrix_view_array(rest + 3, 3, 3);
        gsl_multifit_linear_workspace *work = gsl_multifit_linear_alloc(count, 3);
        gsl_multifit_linear(&x.matrix, &y.vector, &fit.vector, &covariance.matrix, &squares, work);
        gsl_multifit_linear_residuals(&x.matrix, &y.vector, &fit.vector, &out.vector);
        gsl_multifit_linear_free(work);
    }
}

TEST(covariates_give_partial_correlations_and_cost_their_freedom) {
    Random random = random_stream(4, 0);
    g_auto(Staged) study = noise_study(3, EARLY_SIZE, LATE_SIZE, &random);
    add_covariates(study.design, &random);
    add_factor(&study, study.design->covariates, 1, 1, &random);
    memcpy(matrix_row(study.matrix, 2), study.design->covariates, SAMPLES * sizeof(double));
    g_autoptr(PairData) data = study_data(&study, CORRELATION_PEARSON, nullptr);
    assert_int_equal(data->sizes[EARLY], EARLY_SIZE - 2);
    assert_int_equal(data->sizes[LATE], LATE_SIZE - 2);

    double x[SAMPLES], y[SAMPLES];
    fit_residuals(study.design, matrix_row(study.matrix, 0), x);
    fit_residuals(study.design, matrix_row(study.matrix, 1), y);
    g_autoptr(Labelling) observed = labelling_observed(data, (Task){}, nullptr);
    TwinPair pool = {
        data->pool.values, data->pool.values + SAMPLES - 4, {EARLY_SIZE - 2, LATE_SIZE - 2}};
    for (int stage = 0; stage < STAGES; stage++) {
        double partial = twin_r((TwinPair){x, y, {EARLY_SIZE, LATE_SIZE}}, stage);
        assert_near(labelling_pair(observed, 0, 1).r[stage], partial, 1e-10);
        assert_near(twin_r(pool, stage), partial, 1e-10);
        /* A gene that the covariates explain leaves no rounding error to correlate. */
        assert_true(labelling_pair(observed, 0, 2).r[stage] == 0);
    }
}

TEST(covariates_that_use_up_a_stage_are_refused) {
    Random random = random_stream(5, 0);
    g_autoptr(Design) design = design_from_sizes((size_t[]){5, SAMPLES - 5}, 2);
    g_autoptr(GError) error = nullptr;
    add_covariates(design, &random);
    assert_false(pair_sizes(design, (size_t[STAGES]){}, nullptr, &error));
    assert_string_equal(error_field(error), "covariates");
}

TEST(a_cancelled_search_fails) {
    Random random = random_stream(6, 0);
    g_auto(Staged) study = noise_study(50, 8, 8, &random);
    g_autoptr(PairData) data = study_data(&study, CORRELATION_PEARSON, nullptr);
    g_autoptr(Control) control = control_new(2);
    g_autoptr(GError) error = nullptr;
    g_auto(Found) found = {};
    control_cancel(control);
    assert_false(fisher_run(data, &(SearchOptions){1, 100, 10, 0.05, 10}, task_whole(control),
                            &found, &error));
    assert_int_equal(error->code, ERROR_CANCELLED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_search_equals_one_that_tries_every_pair),
        cmocka_unit_test(storing_fewer_pairs_changes_no_count_and_hardly_a_q_value),
        cmocka_unit_test(ranges_of_shuffles_merge),
        cmocka_unit_test(too_few_permutations_are_refused),
        cmocka_unit_test(covariates_give_partial_correlations_and_cost_their_freedom),
        cmocka_unit_test(covariates_that_use_up_a_stage_are_refused),
        cmocka_unit_test(a_cancelled_search_fails),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
