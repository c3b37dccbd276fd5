#include "tests/support/check.h"

#include <cblas.h>

#include "core/base/random.h"
#include "core/survival/cox.h"
#include "core/survival/survival.h"
#include "tests/support/fixture.h"
#include "tests/support/staged.h"

static Sheet *sheet_of(size_t count) {
    g_auto(GStrv) names = g_new0(char *, count + 1);
    for (size_t s = 0; s < count; s++)
        names[s] = g_strdup_printf("s%03zu", s);
    return sheet_new((const char **)names, count);
}

static void add_numbers(Sheet *sheet, const char *name, const double *values, size_t stride) {
    SheetColumn *column = sheet_add_column(sheet, name);
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    for (size_t s = 0; s < sheet->sample_count; s++)
        sheet_set(sheet, column, s, g_ascii_dtostr(text, sizeof text, values[s * stride]));
}

/* Repeats the comma-separated cells down the column. */
static void add_cells(Sheet *sheet, const char *name, const char *cells) {
    SheetColumn *column = sheet_add_column(sheet, name);
    g_auto(GStrv) texts = g_strsplit(cells, ",", -1);
    for (size_t s = 0; s < sheet->sample_count; s++) {
        const char *text = texts[s % g_strv_length(texts)];
        sheet_set(sheet, column, s, *text ? text : nullptr);
    }
}

static Cohort *cohort_of(const Sheet *sheet, bool with_age) {
    CohortRequest request = {"time", "event",
                             .covariates = (const char *[]){with_age ? "age" : nullptr, nullptr}};
    g_autoptr(GError) error = nullptr;
    Cohort *cohort = cohort_new(sheet, &request, nullptr, &error);
    assert_ok(cohort, error);
    return cohort;
}

static GArray *first_rows(void *count, [[maybe_unused]] const bool *held_out,
                          [[maybe_unused]] Task task, [[maybe_unused]] GError **error) {
    GArray *rows = g_array_new(false, false, sizeof(size_t));
    for (size_t row = 0; row < *(size_t *)count; row++)
        g_array_append_val(rows, row);
    return rows;
}

typedef struct {
    Matrix *matrix;
    Sheet *sheet;
} Trial;

static void trial_clear(Trial *trial) {
    matrix_free(trial->matrix);
    sheet_free(trial->sheet);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trial, trial_clear)

static Survival *analyse(const Trial *trial, size_t genes, bool with_age, SurvivalOptions options,
                         int threads) {
    g_autoptr(Cohort) cohort = cohort_of(trial->sheet, with_age);
    g_autoptr(Matrix) matrix = matrix_select(trial->matrix, cohort->design->columns,
                                             cohort->outcomes.count, (Task){}, nullptr);
    g_autoptr(Control) control = control_new(threads);
    g_autoptr(GError) error = nullptr;
    Survival *result = survival_analyse(matrix, cohort, (GeneChooser){first_rows, &genes}, &options,
                                        task_whole(control), &error);
    assert_ok(result, error);
    return result;
}

static Trial trial_from_r(void) {
    g_autoptr(Matrix) table = fixture("survival_patients");
    size_t count = table->gene_count, width = table->sample_count;
    Trial trial = {named_matrix(width - 3, count, nullptr), sheet_of(count)};
    for (size_t column = 0; column < 3; column++)
        add_numbers(trial.sheet, table->samples[column], table->values + column, width);
    for (size_t gene = 0; gene < width - 3; gene++)
        for (size_t s = 0; s < count; s++)
            matrix_row(trial.matrix, gene)[s] = matrix_row(table, s)[3 + gene];
    return trial;
}

/* The genes share a factor, and follow age. The hazard follows either by the given weights. */
static Trial simulate_trial(size_t genes, double by_factor, double by_age, uint64_t seed) {
    enum { COUNT = 60 };
    Trial trial = {named_matrix(genes, COUNT, nullptr), sheet_of(COUNT)};
    Random random = random_stream(seed, 77);
    double times[COUNT], events[COUNT], ages[COUNT];
    for (size_t s = 0; s < COUNT; s++) {
        double factor = random_normal(&random);
        ages[s] = random_normal(&random);
        for (size_t g = 0; g < genes; g++)
            matrix_row(trial.matrix, g)[s] =
                random_normal(&random) + 0.5 * (g % 2 ? ages[s] : factor);
        double wait = -log(random_uniform(&random)) / exp(by_factor * factor + by_age * ages[s]);
        double last_seen = 3 * random_uniform(&random);
        times[s] = fmin(wait, last_seen);
        events[s] = wait <= last_seen;
    }
    add_numbers(trial.sheet, "time", times, 1);
    add_numbers(trial.sheet, "event", events, 1);
    add_numbers(trial.sheet, "age", ages, 1);
    return trial;
}

TEST(coefficients_agree_with_coxph) {
    g_auto(Trial) trial = trial_from_r();
    for (int ridge = 0; ridge < 2; ridge++)
        for (int with_age = 0; with_age < 2; with_age++) {
            g_autoptr(Matrix) r = fixture(ridge ? "cox_ridge" : "cox");
            g_autoptr(Survival) result = analyse(&trial, r->gene_count, with_age,
                                                 (SurvivalOptions){ridge ? 7 : NAN, 1, 1}, 1);
            assert_near(result->penalty, ridge ? 7 : 0, 0);
            for (size_t g = 0; g < r->gene_count; g++)
                assert_near(result->coefficients[g],
                            fixture_value(r, g, with_age ? "with_age" : "plain"), 1e-8);
        }
}

static void check_products(size_t rows, size_t columns, Random *random) {
    double values[9 * 30], given[MOST_VECTORS][32], got[MOST_VECTORS][32], expected[32];
    double *in[MOST_VECTORS], *out[MOST_VECTORS];
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        values[i] = given[i % MOST_VECTORS][i / MOST_VECTORS % 32] = random_normal(random);
    for (size_t v = 0; v < MOST_VECTORS; v++) {
        in[v] = given[v];
        out[v] = got[v];
    }
    g_autofree float *room = g_new(float, rough_room(rows, columns));
    RoughMatrix matrix = rough_matrix(values, rows, columns, room);
    for (size_t trial = 0; trial < 2 * (size_t)MOST_VECTORS; trial++) {
        size_t count = 1 + trial / 2, by_rows = trial % 2;
        (by_rows ? combine_rows : combine_columns)(&matrix, count, in, out);
        for (size_t v = 0; v < count; v++) {
            cblas_dgemv(CblasRowMajor, by_rows ? CblasTrans : CblasNoTrans, rows, columns, 1,
                        values, columns, in[v], 1, 0, expected, 1);
            for (size_t i = 0; i < (by_rows ? columns : rows); i++)
                assert_near(got[v][i], expected[i], 1e-5);
        }
    }
}

TEST(products_agree_with_blas_at_every_count_and_size) {
    Random random = random_stream(3, 0);
    for (size_t rows = 1; rows <= 9; rows++)
        for (size_t columns = 1; columns <= 30; columns++)
            check_products(rows, columns, &random);
}

static double fitted_slope(Outcomes outcomes, const double *terms, const bool *used) {
    double variance = 0;
    for (size_t i = 0; i < outcomes.count; i++)
        variance += pow(terms[i], 2) / (double)outcomes.count;
    CoxModel model = {outcomes, 1, 1, terms, &variance};
    g_autoptr(CoxFit) fit = cox_fit_new(&model, used);
    cox_maximize(&fit, 1, 0, COX_EXACT);
    return fit->coefficients[0];
}

/* Whoever dies first with a far higher risk adds nothing to the likelihood. */
TEST(an_outlier_who_dies_first_changes_no_coefficient) {
    enum { COUNT = 200 };
    double times[COUNT], terms[COUNT];
    bool events[COUNT], others[COUNT];
    Random random = random_stream(8, 0);
    for (size_t i = 0; i < COUNT; i++) {
        times[i] = floor((double)(i + 1) / 2);
        events[i] = i % 5 != 4;
        others[i] = i > 0;
        terms[i] = random_normal(&random) + 1.5 - 3.0 * (double)i / COUNT;
    }
    Outcomes all = {COUNT, times, events};
    double expected =
        fitted_slope((Outcomes){COUNT - 1, times + 1, events + 1}, terms + 1, nullptr);
    assert_true(expected > 0.3);
    for (int power = 2; power <= 5; power++) {
        terms[0] = pow(10, power);
        assert_relative(fitted_slope(all, terms, nullptr), expected, 1e-5);
        assert_relative(fitted_slope(all, terms, others), expected, 1e-5);
    }
}

TEST(the_likelihood_holds_for_scores_of_any_spread) {
    const double cases[][4] = {
        {0, -110, -650, 0}, {0, 0, -2e9, -G_LN2}, {3e9, 1e9, 1e9, -G_LN2}, {-900, 0, -2000, -900}};
    g_autoptr(RiskSets) sets =
        risk_sets_new((Outcomes){3, (double[]){1, 2, 3}, (bool[]){true, true, true}}, nullptr);
    for (size_t c = 0; c < G_N_ELEMENTS(cases); c++) {
        double slopes[3];
        Risks risks = {(double[]){cases[c][0], cases[c][1], cases[c][2]}, (double[3]){}};
        risks_weigh(&risks, 3);
        assert_near(efron_likelihood(sets, &risks, slopes), cases[c][3], 1e-9);
        assert_near(slopes[0] + slopes[1] + slopes[2], 0, 1e-9);
    }
}

TEST(weights_agree_with_the_c_library) {
    double scores[1400], weights[1400];
    for (size_t i = 0; i < 1400; i++)
        scores[i] = 90.9 - 0.4999 * (double)i;
    Risks risks = {scores, weights};
    risks_weigh(&risks, 1400);
    for (size_t i = 0; i < 1400; i++)
        assert_relative(weights[i], exp(scores[i] - risks.highest), 1e-14);
}

TEST(curves_and_group_statistics_agree_with_r) {
    g_auto(Trial) trial = trial_from_r();
    g_autoptr(Cohort) cohort = cohort_of(trial.sheet, true);
    g_autoptr(Matrix) r = fixture("age_groups"), points = fixture("age_curve");
    const double *ages = cohort->design->covariates;
    bool old[80];
    for (size_t i = 0; i < 80; i++)
        old[i] = ages[i] > 68;
    assert_relative(pow(logrank_z(cohort->outcomes, old), 2), fixture_value(r, 0, "chi_square"),
                    1e-8);
    assert_relative(hazard_ratio(cohort->outcomes, old), fixture_value(r, 0, "hazard_ratio"), 1e-8);
    assert_relative(concordance(cohort->outcomes, ages), fixture_value(r, 0, "concordance"), 1e-8);

    g_autoptr(GArray) curve = kaplan_meier(cohort->outcomes, old, true);
    assert_int_equal(curve->len, points->gene_count + 1);
    for (size_t i = 0; i < points->gene_count; i++) {
        CurvePoint point = g_array_index(curve, CurvePoint, i + 1);
        double ours[] = {point.time,    point.survival, point.lower,   point.upper,
                         point.at_risk, point.events,   point.censored};
        for (size_t column = 0; column < G_N_ELEMENTS(ours); column++)
            assert_relative(ours[column], matrix_row(points, i)[column], 1e-8);
    }
    assert_true(isnan(hazard_ratio(cohort->outcomes, cohort->outcomes.events)));
}

TEST(a_planted_signature_is_found_at_any_thread_count) {
    g_auto(Trial) trial = simulate_trial(100, 1.5, 0, 1);
    g_autoptr(Survival) one = analyse(&trial, 100, false, (SurvivalOptions){NAN, 99, 1}, 1);
    g_autoptr(Survival) three = analyse(&trial, 100, false, (SurvivalOptions){NAN, 99, 1}, 3);
    assert_true(one->penalty > 0 && one->concordance > 0.7 && one->hazard_ratio > 2);
    assert_true(one->logrank_p <= 0.03);
    assert_near(three->logrank_p, one->logrank_p, 0);
    assert_memory_equal(one->scores, three->scores, 60 * sizeof(double));
}

/* With 19 shuffles, p <= 0.05 should hold in 10 of 200 trials. */
static size_t false_alarms(double by_age, bool with_age) {
    size_t alarms = 0;
    double concordances = 0;
    for (uint64_t seed = 0; seed < 200; seed++) {
        g_auto(Trial) trial = simulate_trial(12, 0, by_age, seed);
        g_autoptr(Survival) result =
            analyse(&trial, 12, with_age, (SurvivalOptions){20, 19, seed}, 1);
        alarms += result->logrank_p <= 0.05;
        concordances += result->concordance;
    }
    assert_true(concordances / 200 < 0.51);
    return alarms;
}

TEST(unrelated_genes_pass_one_time_in_twenty) {
    assert_in_range(false_alarms(0, false), 3, 18);
}

TEST(genes_get_no_credit_for_a_covariate) {
    assert_in_range(false_alarms(1, true), 1, 18);
}

static Cohort *read_cohort(const char *times, const char *heading, const char *events,
                           const char *event_value, GError **error) {
    g_autoptr(Sheet) sheet = sheet_of(24);
    add_cells(sheet, "time", times);
    add_cells(sheet, heading, events);
    CohortRequest request = {"time", heading,
                             .event_values = (const char *[]){event_value, nullptr}};
    return cohort_new(sheet, &request, nullptr, error);
}

TEST(events_are_read_as_clinical_tables_spell_them) {
    const char *const spellings[][2] = {
        {"1,0,0,"},
        {"1.0,0.0,0.0,NaN"},
        {"TRUE,FALSE,false,NA"},
        {"Yes,No,no,Unknown"},
        {"Dead,Alive,alive,Not Reported"},
        {"1:DECEASED,0:LIVING,0:LIVING,[Not Available]"},
        {"Recurred/Progressed,DiseaseFree,censored,--"},
        {"1:DEAD WITH TUMOR,0:ALIVE OR DEAD TUMOR FREE,0:ALIVE OR DEAD TUMOR FREE,"},
        {"0:dead,1:alive,1:alive,"},
        {"2,1,1,", "2"},
        {"DOD,NED,AWD,n/a", "dod"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++) {
        g_autoptr(GError) error = nullptr;
        g_autoptr(Cohort) cohort =
            read_cohort("1,2,3.5,4", "status", spellings[i][0], spellings[i][1], &error);
        assert_ok(cohort, error);
        assert_int_equal(cohort->outcomes.count, 18);
        for (size_t p = 0; p < 18; p++)
            assert_int_equal(cohort->outcomes.events[p], cohort->outcomes.times[p] == 1);
    }
}

TEST(ambiguous_outcomes_are_refused) {
    const char *const cases[][5] = {
        {"1,2", "status", "1,2", nullptr, "holds \"1\""},
        {"1,2", "censored", "1,0", nullptr, "either may mean an event"},
        {"1,2", "is_alive", "yes,no", nullptr, "either may mean an event"},
        {"1,2", "status", "dead,alive", "died", "not \"died\""},
        {"1,-2", "status", "1,0", nullptr, "\"s001\" has \"-2\""},
        {"1,>60", "status", "1,0", nullptr, "no length of time"},
        {"1,", "status", "dead,alive", nullptr, "last follow-up"},
        {"1,2", "status", "0,0", nullptr, "0 of them an event"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = nullptr;
        assert_null(read_cohort(cases[i][0], cases[i][1], cases[i][2], cases[i][3], &error));
        assert_contains(error->message, cases[i][4]);
    }
}

TEST(a_patient_counts_once) {
    g_autoptr(Sheet) sheet = sheet_of(24);
    add_cells(sheet, "time", "1,2,3");
    add_cells(sheet, "event", "1,0");
    add_cells(sheet, "Patient ID", "a,b,c,d,e,f,g,h,i,j,k,l");
    g_autoptr(GError) error = nullptr;
    assert_null(cohort_new(sheet, &(CohortRequest){"time", "event"}, nullptr, &error));
    assert_contains(error->message, "Patient \"a\" has the samples \"s000\" and \"s012\"");
}

int main(void) {
    openblas_set_num_threads(1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(coefficients_agree_with_coxph),
        cmocka_unit_test(products_agree_with_blas_at_every_count_and_size),
        cmocka_unit_test(an_outlier_who_dies_first_changes_no_coefficient),
        cmocka_unit_test(the_likelihood_holds_for_scores_of_any_spread),
        cmocka_unit_test(weights_agree_with_the_c_library),
        cmocka_unit_test(curves_and_group_statistics_agree_with_r),
        cmocka_unit_test(a_planted_signature_is_found_at_any_thread_count),
        cmocka_unit_test(unrelated_genes_pass_one_time_in_twenty),
        cmocka_unit_test(genes_get_no_credit_for_a_covariate),
        cmocka_unit_test(events_are_read_as_clinical_tables_spell_them),
        cmocka_unit_test(ambiguous_outcomes_are_refused),
        cmocka_unit_test(a_patient_counts_once),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
