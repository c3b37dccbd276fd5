#include "tests/support/results.h"

#include "core/base/random.h"

TEST(tomlins_gives_the_papers_result) {
    TestService *service = *state;
    json_t *job =
        run_job(service, upload_shared(service, "tomlins2007_prostate_7340x86"), "bsm", "{}");
    assert_near(number_at(job, "summary.mp"), 0.7, 0);
    assert_near(number_at(job, "summary.nf"), 3865.32, 0.005);
    assert_near(number_at(job, "summary.sd"), 0.2887, 1e-4);
    assert_near(number_at(job, "summary.on_cutoff"), 0.5, 0);
    assert_string_equal(text_at(job, "summary.scale"), "other");
    assert_int_equal(number_at(job_page(service, job, "genes"), "total"),
                     number_at(job, "summary.significant"));
    assert_int_equal(number_at(job_page(service, job, "profiles"), "total"), 59);
    assert_int_equal(number_at(job_page(service, job, "grid"), "total"), 100);
    assert_int_equal(number_at(job_page(service, job, "profiles?profile=0.0.0.1"), "items.0.count"),
                     632);

    json_t *gene = json_at(job_page(service, job, "genes?gene=Hs6-11-5-11"), "items.0");
    assert_string_equal(text_at(gene, "symbol"), "MLLT4");
    assert_string_equal(text_at(gene, "profile"), "1.1.1.-1");
    assert_string_equal(text_at(gene, "class"), "suppressor-like");
    assert_string_equal(text_at(gene, "onset"), "metastatic");
    assert_near(number_at(gene, "switch_score"), 2.8368, 5e-5);

    double passing = number_at(job_page(service, job, "genes?max_switch_q=0.1"), "total");
    double steady = number_at(job_page(service, job, "genes?max_switch_q=0.1&class=none"), "total");
    assert_int_equal(passing - steady, number_at(job, "summary.significant_switches"));
}

static const char *profile_of(TestService *service, json_t *job, const char *symbol) {
    return text_at(job_page(service, job, service_text(service, "genes?max_q=1&gene=%s", symbol)),
                   "items.0.profile");
}

TEST(kims_markers_switch_once_empty_rows_are_gone) {
    TestService *service = *state;
    const char *kim = upload_shared(service, "kim2014_colorectal_rnaseq_gse50760");
    json_t *job = run_job(service, kim, "bsm", "{'blocks': 'patient', 'permutations': 100}");
    assert_int_equal(number_at(job, "summary.genes_tested"), 18423);
    assert_int_equal(number_at(job_page(service, job, "excluded"), "total"), 39376 - 18423);
    assert_string_equal(profile_of(service, job, "CDH3"), "-1.1.1");
    assert_string_equal(profile_of(service, job, "ETV4"), "-1.1.1");
    assert_string_equal(profile_of(service, job, "CA1"), "1.0.-1");
    assert_string_equal(profile_of(service, job, "AQP8"), "1.0.-1");

    job = run_job(service, kim, "bsm", "{'min_cpm': 0, 'permutations': 10}");
    assert_string_equal(profile_of(service, job, "CDH3"), "1.1.1");
    assert_contains(text_at(job, "notes.0"), "18 patients have several samples");
}

/* One study with gaps and patients, whose samples stand `step` apart in the file. */
static const char *upload_in_order(TestService *service, size_t step) {
    enum { GENES = 400, SAMPLES = 71 };
    g_autoptr(GString) matrix = g_string_new("gene");
    g_autoptr(GString) sheet = g_string_new("sample\tstage\tpatient\n");
    for (size_t i = 0; i < SAMPLES; i++) {
        size_t s = i * step % SAMPLES;
        g_string_append_printf(matrix, "\ts%zu", s);
        g_string_append_printf(sheet, "s%zu\t%c\tp%zu\n", s, "abc"[s % 3], s / 3);
    }
    for (size_t g = 0; g < GENES; g++) {
        g_string_append_printf(matrix, "\ng%zu", g);
        for (size_t i = 0; i < SAMPLES; i++) {
            size_t s = i * step % SAMPLES;
            Random random = random_stream(g, s);
            double value = random_normal(&random) + (g % 9 ? 0 : (double)(s % 3) - 1);
            if (random_below(&random, 20))
                g_string_append_printf(matrix, "\t%.2f", value);
            else
                g_string_append(matrix, "\tNA");
        }
    }
    Reply reply =
        api_upload(service, LIST(file_field(service, "matrix", matrix->str),
                                 file_field(service, "samples", sheet->str), "stages=a,b,c"));
    return text_at(assert_status(reply, 201), "id");
}

static const char *export_genes(TestService *service, size_t step, const char *parameters) {
    json_t *job = run_job(service, upload_in_order(service, step), "bsm", parameters);
    assert_true(number_at(job, "summary.significant") > 20);
    return api_get(service, "/v1/jobs/%s/genes?max_q=1&format=tsv", text_at(job, "id")).text;
}

TEST(threads_kernel_and_sample_order_change_no_byte) {
    g_autoptr(TestService) plain = service_start(LIST("--threads", "1", "ONCOSTAGE_KERNEL=plain"));
    g_autoptr(TestService) threaded = service_start(LIST("--threads", "3"));
    const char *const parameters[] = {"{}", "{'blocks': 'patient'}"};
    for (size_t i = 0; i < G_N_ELEMENTS(parameters); i++)
        assert_string_equal(export_genes(plain, 1, parameters[i]),
                            export_genes(threaded, 17, parameters[i]));
    assert_string_not_equal(export_genes(plain, 1, "{}"), export_genes(plain, 1, "{'seed': 2}"));
}

TEST(a_given_parameter_replaces_its_axis) {
    TestService *service = *state;
    json_t *job = run_job(service, upload_in_order(service, 1), "bsm", "{'t': 0.45, 'u': 0.1}");
    assert_int_equal(number_at(job_page(service, job, "grid"), "total"), 4);
    assert_near(number_at(job, "summary.off_cutoff"), 0.45 - 0.1 * number_at(job, "summary.sd"),
                1e-15);
}

TEST(what_cannot_run_is_refused_at_once) {
    TestService *service = *state;
    const char *dataset = upload_in_order(service, 1);
    const char *const cases[][2] = {{"{'uniformize': false}", "between 0 and 1"},
                                    {"{'scale': 'linear'}", "the matrix holds -"},
                                    {"{'mp': 0.4}", "mp"},
                                    {"{'stages': ['a']}", "stages"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_problem(try_job(service, dataset, "bsm", cases[i][0]), 422, cases[i][1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tomlins_gives_the_papers_result),
        cmocka_unit_test(kims_markers_switch_once_empty_rows_are_gone),
        cmocka_unit_test(threads_kernel_and_sample_order_change_no_byte),
        cmocka_unit_test(a_given_parameter_replaces_its_axis),
        cmocka_unit_test(what_cannot_run_is_refused_at_once),
    };
    return cmocka_run_group_tests(tests, service_setup, service_teardown);
}
