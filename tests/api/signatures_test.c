/* differential, classify and survival as a client uses them. */
#include "tests/support/results.h"

#include "core/base/random.h"

#define OUTCOME "'time_column': 'os_months', 'event_column': 'os_event'"

static json_t *follow(TestService *service, const char *dataset, const char *method,
                      const json_t *job, const char *more) {
    return run_job(service, dataset, method,
                   service_text(service, "{'job': '%s', %s}", text_at(job, "id"), more));
}

static const char *notes_of(TestService *service, const json_t *job) {
    char *text = json_dumps(json_at(job, "notes"), 0);
    const char *kept = service_text(service, "%s", text);
    free(text);
    return kept;
}

/* Noise in 60 samples of two stages, of which the later one dies much sooner. The files list the
 * samples `step` apart. */
static const char *upload_noise(TestService *service, uint64_t seed, size_t step) {
    g_autoptr(GString) matrix = g_string_new("gene");
    g_autoptr(GString) sheet = g_string_new("sample\tstage\tos_months\tos_event\tcase\n");
    for (size_t i = 0; i < 60; i++) {
        size_t s = i * step % 60;
        g_string_append_printf(matrix, "\ts%zu", s);
        g_string_append_printf(sheet, "s%zu\t%s\t%zu\t%s\tc%zu\n", s, s < 30 ? "early" : "late",
                               (s < 30 ? 40 : 1) + s % 11, s % 4 ? "Dead" : "Alive", s % 30);
    }
    for (size_t g = 0; g < 400; g++) {
        g_string_append_printf(matrix, "\ng%zu", g);
        for (size_t i = 0; i < 60; i++) {
            Random random = random_stream(seed, 60 * g + i * step % 60);
            g_string_append_printf(matrix, "\t%.3f", random_normal(&random));
        }
    }
    Reply reply =
        api_upload(service, LIST(file_field(service, "matrix", matrix->str),
                                 file_field(service, "samples", sheet->str), "stages=early,late"));
    return text_at(assert_status(reply, 201), "id");
}

TEST(the_usual_tests_find_kims_markers_within_patients) {
    TestService *service = *state;
    const char *kim = upload_shared(service, "kim2014_colorectal_rnaseq_gse50760");
    json_t *job = run_job(service, kim, "differential", "{'test': 'f'}");
    assert_int_equal(number_at(job, "summary.genes_tested"), 18423);
    assert_string_equal(text_at(job, "summary.normalize"), "log_cpm");
    assert_int_equal(number_at(job_page(service, job, "genes"), "total"),
                     number_at(job, "summary.significant"));
    assert_true(number_at(job_rows(service, job, "genes?gene=CDH3"), "0.change") > 2);
    assert_true(number_at(job_rows(service, job, "genes?gene=CA1"), "0.change") < -2);

    json_t *paired = run_job(service, kim, "differential",
                             "{'test': 'f', 'blocks': 'patient', 'permutations': 40}");
    assert_contains(notes_of(service, paired), "shuffles within the blocks");
    assert_true(number_at(paired, "summary.significant") > number_at(job, "summary.significant"));

    json_t *classified = follow(service, kim, "classify", job, "'folds': 3");
    assert_contains(notes_of(service, classified), "54 samples come from 18 patients");
    assert_true(number_at(classified, "summary.accuracy") > 0.55);
    /* Each patient has one sample in each stage, so a fold of whole patients is balanced. */
    for (const char *const *stage = LIST("normal", "primary"); *stage; stage++) {
        const char *query = service_text(service, "predictions?actual=%s&max_fold=1", *stage);
        assert_int_equal(number_at(job_page(service, classified, query), "total"), 6);
    }
}

TEST(tomlinss_signature_classifies_as_the_paper_says) {
    TestService *service = *state;
    const char *tomlins = upload_shared(service, "tomlins2007_prostate_7340x86");
    json_t *job =
        follow(service, tomlins, "classify", run_job(service, tomlins, "bsm", "{}"), "'seed': 1");
    assert_near(number_at(job, "summary.apparent_accuracy"), 0.84, 0.05);
    assert_true(number_at(job, "summary.accuracy") < number_at(job, "summary.apparent_accuracy"));
    assert_true(number_at(job, "summary.accuracy") > 0.65);
    assert_int_equal(number_at(job_page(service, job, "signature"), "total"), 215);
    json_t *cells = job_rows(service, job, "confusion"), *cell;
    size_t i;
    double right = 0;
    json_array_foreach (cells, i, cell)
        if (strcmp(text_at(cell, "actual"), text_at(cell, "predicted")) == 0)
            right += number_at(cell, "count");
    assert_near(right / 86, number_at(job, "summary.accuracy"), 1e-12);
}

TEST(genes_chosen_from_noise_neither_classify_nor_predict) {
    TestService *service = *state;
    enum { RUNS = 4 };
    for (int by_bsm = 0; by_bsm < 2; by_bsm++) {
        double accuracy = 0, apparent = 0, concordance = 0;
        for (uint64_t seed = 0; seed < RUNS; seed++) {
            const char *noise = upload_noise(service, seed, 1);
            json_t *job = by_bsm ? run_job(service, noise, "bsm", "{'t': 0.5, 'u': 0, 'mp': 0.6}")
                                 : run_job(service, noise, "differential", "{'test': 't'}");
            json_t *classified = follow(service, noise, "classify", job, "'top': 30");
            accuracy += number_at(classified, "summary.accuracy") / RUNS;
            apparent += number_at(classified, "summary.apparent_accuracy") / RUNS;
            json_t *survival =
                follow(service, noise, "survival", job, "'top': 30, 'permutations': 1, " OUTCOME);
            concordance += number_at(survival, "summary.concordance") / RUNS;
        }
        assert_near(apparent, 0.85, 0.15);
        assert_near(accuracy, 0.5, 0.08);
        assert_near(concordance, 0.5, 0.06);
    }
}

TEST(a_jobs_blocks_stay_together_in_the_folds) {
    TestService *service = *state;
    const char *noise = upload_noise(service, 1, 1);
    json_t *job = run_job(service, noise, "bsm", "{'blocks': 'case', 'permutations': 10}");
    json_t *classified = follow(service, noise, "classify", job, "'top': 5");
    for (int s = 0; s < 30; s++) {
        json_t *one =
            job_rows(service, classified, service_text(service, "predictions?sample=s%d", s));
        json_t *other =
            job_rows(service, classified, service_text(service, "predictions?sample=s%d", s + 30));
        assert_int_equal(number_at(one, "0.fold"), number_at(other, "0.fold"));
    }
}

static const char *export_of(TestService *service, const json_t *job, const char *table) {
    return api_get(service, "/v1/jobs/%s/%s?format=tsv&max_q=1", text_at(job, "id"), table).text;
}

TEST(the_order_of_the_samples_changes_no_byte) {
    TestService *service = *state;
    const char *exports[2];
    for (int i = 0; i < 2; i++) {
        const char *noise = upload_noise(service, 1, i ? 7 : 1);
        json_t *sam =
            run_job(service, noise, "differential", "{'test': 'sam', 'permutations': 50}");
        json_t *small = follow(service, noise, "classify", sam, "'top': 20, 'size': 3, 'folds': 2");
        json_t *risks =
            follow(service, noise, "survival", sam, "'top': 20, 'permutations': 9, " OUTCOME);

        exports[i] = service_text(service, "%s%s%s", export_of(service, sam, "genes"),
                                  export_of(service, small, "predictions"),
                                  export_of(service, risks, "risks"));
    }
    assert_contains(exports[0], "sample\tscore\tgroup");
    assert_string_equal(exports[0], exports[1]);
}

TEST(stromal_genes_predict_survival_in_ohs_study) {
    TestService *service = *state;
    const char *oh = upload_shared(service, "oh2018_gastric_gse26901");
    json_t *job = run_job(service, oh, "survival",
                          "{'genes': ['SFRP4', 'thbs4', 'MYLK', 'NOPE'], " OUTCOME "}");
    assert_true(number_at(job, "summary.logrank_p") < 0.01 &&
                number_at(job, "summary.hazard_ratio") > 2);
    assert_true(number_at(job, "summary.events") == 55 && number_at(job, "summary.penalty") == 0);
    assert_string_equal(text_at(job_rows(service, job, "excluded"), "0.name"), "NOPE");
    assert_int_equal(number_at(job_page(service, job, "risks?group=high"), "total"), 54);
    assert_int_equal(number_at(job_rows(service, job, "curves?group=high"), "0.at_risk"), 54);
    assert_true(number_at(job_rows(service, job, "curves?group=high&sort=-time"), "0.survival") <
                number_at(job_rows(service, job, "curves?group=low&sort=-time"), "0.survival"));

    json_t *adjusted =
        run_job(service, oh, "survival",
                "{'genes': ['SFRP4', 'THBS4', 'MYLK'], 'covariates': ['stage', 'age'], "
                "'where': {'sex': ['M']}, 'permutations': 19, " OUTCOME "}");
    assert_contains(notes_of(service, adjusted), "4 categories");
    assert_true(number_at(adjusted, "summary.patients") < 109);
}

TEST(a_signature_carries_over_by_symbol) {
    TestService *service = *state;
    const char *oh = upload_shared(service, "oh2018_gastric_gse26901");
    json_t *prostate = run_job(service, upload_shared(service, "tomlins2007_prostate_7340x86"),
                               "differential", "{'test': 'f'}");
    json_t *job =
        follow(service, oh, "survival", prostate, "'top': 60, 'permutations': 9, " OUTCOME);
    assert_in_range(number_at(job, "summary.genes"), 40, 59);
    assert_true(number_at(job, "summary.penalty") > 0);
    assert_contains(notes_of(service, job), "which this data set lacks");
    assert_null(strstr(notes_of(service, job), "chosen again"));
    const char *first = text_at(job_rows(service, job, "coefficients"), "0.gene");
    assert_in_range(
        number_at(job_rows(service, prostate, service_text(service, "genes?gene=%s", first)),
                  "0.rank"),
        1, 5);
}

TEST(what_cannot_run_is_refused_at_once) {
    TestService *service = *state;
    const char *noise = upload_noise(service, 1, 1);
    const char *job =
        text_at(run_job(service, noise, "differential", "{'test': 't', 'fdr': 0.001}"), "id");
    const char *with_job = service_text(service, "{'job': '%s', " OUTCOME "}", job);
    const char *const cases[][3] = {
        {"differential", "{}", "test"},
        {"classify", service_text(service, "{'job': '%s', 'top': 5, 'size': 6}", job),
         "raise `top`"},
        {"survival", "{" OUTCOME "}", "either as a `job` or as `genes`"},
        {"survival", with_job, "no significant genes"},
        {"survival", "{'genes': ['TP53'], " OUTCOME "}", "names such as \"g0\""},
        {"survival", "{'genes': ['g1'], 'time_column': 'os_months', 'event_column': 'stage'}",
         "event_values"},
        {"survival", "{'genes': ['g1'], 'patient_column': 'stage', " OUTCOME "}", "only once"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_problem(try_job(service, noise, cases[i][0], cases[i][1]), 422, cases[i][2]);
}

/* Past ten million cells, a job is planned without reading its input. */
TEST(survival_in_a_large_study_is_estimated_with_the_choice_of_its_genes) {
    TestService *service = *state;
    json_t *job = run_job(service, upload_noise(service, 1, 1), "differential", "{'test': 'f'}");
    const char *large =
        simulate(service, "{'model': 'sig', 'gene_count': 10001, 'samples_per_stage': 500}");
    const char *path = service_text(service, "/v1/datasets/%s/samples", large);
    json_t *samples = json_at(assert_status(api_get(service, "%s", path), 200), "items");
    g_autoptr(GString) sheet = g_string_new("sample\tos_months\tos_event\n");
    for (size_t s = 0; s < json_array_size(samples); s++)
        g_string_append_printf(sheet, "%s\t%zu\t1\n", text_at(json_array_get(samples, s), "name"),
                               s + 1);
    assert_status(api_call(service, (Call){"PUT", path, nullptr,
                                           LIST(file_field(service, "samples", sheet->str))}),
                  200);
    const char *signatures[] = {"'genes': ['g1']",
                                service_text(service, "'job': '%s'", text_at(job, "id"))};
    double bytes[2];
    for (int i = 0; i < 2; i++) {
        Reply plan =
            api_post(service, "/v1/jobs?dry_run=true",
                     "{'dataset': '%s', 'method': 'survival', 'parameters': {%s, " OUTCOME "}}",
                     large, signatures[i]);
        bytes[i] = number_at(assert_status(plan, 200), "estimate.memory_bytes");
    }
    assert_true(bytes[1] >= bytes[0] + sizeof(double[400][60]));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_usual_tests_find_kims_markers_within_patients),
        cmocka_unit_test(tomlinss_signature_classifies_as_the_paper_says),
        cmocka_unit_test(genes_chosen_from_noise_neither_classify_nor_predict),
        cmocka_unit_test(a_jobs_blocks_stay_together_in_the_folds),
        cmocka_unit_test(the_order_of_the_samples_changes_no_byte),
        cmocka_unit_test(stromal_genes_predict_survival_in_ohs_study),
        cmocka_unit_test(a_signature_carries_over_by_symbol),
        cmocka_unit_test(what_cannot_run_is_refused_at_once),
        cmocka_unit_test(survival_in_a_large_study_is_estimated_with_the_choice_of_its_genes),
    };
    return cmocka_run_group_tests(tests, service_setup, service_teardown);
}
