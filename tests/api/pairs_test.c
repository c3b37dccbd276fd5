/* The pair methods as a client uses them. */
#include "tests/support/results.h"

#include "core/base/random.h"

#define QUICK "'permutations': 99, 'controls': 20"

static const char *planted(TestService *service) {
    return simulate(service, "{'model': 'sig', 'gene_count': 300, 'samples_per_stage': 40}");
}

TEST(the_tables_agree_with_the_summary) {
    TestService *service = *state;
    json_t *job = run_job(service, planted(service), "sig", "{" QUICK "}");
    double significant = number_at(job, "summary.significant");
    assert_true(significant > 200);
    assert_near(number_at(job, "summary.pairs_tested"), 44850, 0);
    assert_string_equal(text_at(job, "summary.normalize"), "none");
    assert_near(number_at(job_page(service, job, "pairs"), "total"), significant, 0);
    assert_near(number_at(job_page(service, job, "pairs?max_q=1&direction=loss"), "total"),
                number_at(job, "summary.kept_loss"), 0);
    assert_near(number_at(job_page(service, job, "nulls"), "total"), 300, 0);
    json_t *hubs = job_rows(service, job, "hubs?limit=300"), *hub;
    size_t i;
    double ends = 0;
    json_array_foreach (hubs, i, hub)
        ends += number_at(hub, "gains") + number_at(hub, "losses");
    assert_near(ends, 2 * significant, 0);

    json_t *best = json_at(job_page(service, job, "pairs?direction=gain"), "items.0");
    double bar = 0;
    for (int end = 0; end < 2; end++) {
        const char *query =
            service_text(service, "nulls?gene=%s", text_at(best, end ? "gene_b" : "gene_a"));
        bar = fmax(bar, number_at(job_page(service, job, query), "items.0.gain_bar"));
    }
    assert_near(number_at(best, "score"), fabs(number_at(best, "ratio")) / bar, 1e-12);
    assert_true(number_at(best, "ratio") * number_at(best, "r_early") * number_at(best, "r_late") >
                0);
}

TEST(the_paper_s_preset_counts_more_than_it_stores) {
    TestService *service = *state;
    json_t *job = run_job(service, planted(service), "sig",
                          "{'preset': 'paper', 'controls': 5, 'max_pairs': 50}");
    assert_string_equal(text_at(job, "parameters.selection"), "nominal");
    assert_true(json_is_true(json_at(job, "summary.truncated")));
    assert_true(number_at(job, "summary.kept") > 1000);
    assert_contains(text_at(job, "notes.2"), "max_pairs");
    json_t *pairs = job_page(service, job, "pairs?max_q=1");
    assert_near(number_at(pairs, "total"), 50, 0);
    assert_true(json_is_null(json_at(pairs, "items.0.adjusted_p")));
    assert_near(number_at(job_page(service, job, "nulls"), "items.0.step_variance"), 2, 0);
}

TEST(a_job_on_a_truncated_table_is_estimated_by_the_stored_pairs) {
    TestService *service = *state;
    const char *dataset = planted(service);
    json_t *job = run_job(service, dataset, "sig", "{" QUICK ", 'max_pairs': 50}");
    assert_true(number_at(job, "summary.significant") > 200);
    double bytes[2];
    for (int i = 0; i < 2; i++) {
        Reply plan = api_post(service, "/v1/jobs?dry_run=true",
                              "{'dataset': '%s', 'method': 'progression', "
                              "'parameters': {'job': '%s', 'top': %s}}",
                              dataset, text_at(job, "id"), i ? "50" : "null");
        bytes[i] = number_at(assert_status(plan, 200), "estimate.memory_bytes");
    }
    assert_near(bytes[0], bytes[1], 0);
}

/* 24 samples, in an order that `step` decides, with a purity and a patient for each. */
static const char *upload_in_order(TestService *service, size_t step) {
    g_autoptr(GString) matrix = g_string_new("gene");
    g_autoptr(GString) sheet = g_string_new("sample\tstage\tpurity\tpatient\n");
    for (size_t i = 0; i < 24; i++) {
        size_t s = i * step % 24;
        g_string_append_printf(matrix, "\ts%zu", s);
        g_string_append_printf(sheet, "s%zu\t%s\t0.%zu\tp%zu\n", s, s < 12 ? "a" : "b",
                               30 + s * 7 % 24, s % 12);
    }
    for (size_t gene = 0; gene < 90; gene++) {
        g_string_append_printf(matrix, "\ng%zu", gene);
        for (size_t i = 0; i < 24; i++) {
            Random random = random_stream(gene, i * step % 24);
            g_string_append_printf(matrix, "\t%.3f", random_normal(&random));
        }
    }
    Reply reply =
        api_upload(service, LIST(file_field(service, "matrix", matrix->str),
                                 file_field(service, "samples", sheet->str), "stages=a,b"));
    return text_at(assert_status(reply, 201), "id");
}

TEST(sample_order_kernel_and_threads_change_no_byte) {
    TestService *services[] = {*state,
                               service_start(LIST("ONCOSTAGE_KERNEL=plain", "--threads", "1"))};
    const char *datasets[] = {upload_in_order(services[0], 1), upload_in_order(services[1], 7)};
    const char *jobs[][2] = {
        {"sig", "{" QUICK ", 'alpha': 0.3}"},
        {"sig", "{" QUICK ", 'alpha': 0.3, 'correlation': 'spearman', 'blocks': 'patient'}"},
        {"fisher", "{" QUICK ", 'alpha': 0.3, 'covariates': ['purity']}"},
        {"ecf", "{'controls': 5}"},
        {"daga", "{'controls': 5}"},
    };
    for (size_t j = 0; j < G_N_ELEMENTS(jobs); j++) {
        Reply pairs[2];
        for (int i = 0; i < 2; i++) {
            json_t *job = run_job(services[i], datasets[i], jobs[j][0], jobs[j][1]);
            assert_true(number_at(job, "summary.kept") > 2);
            pairs[i] =
                api_get(services[i], "/v1/jobs/%s/pairs?max_q=1&format=tsv", text_at(job, "id"));
            assert_status(pairs[i], 200);
        }
        assert_string_equal(pairs[0].text, pairs[1].text);
    }
    service_free(services[1]);
}

TEST(unusable_requests_are_refused_at_once) {
    TestService *service = *state;
    const char *dataset = upload_in_order(service, 1);
    assert_problem(try_job(service, dataset, "sig", "{'permutations': 10}"), 422, "permutations",
                   "alpha", "19");
    assert_problem(try_job(service, dataset, "fisher", "{'alpha': 0.0001}"), 422, "9999");
    assert_problem(try_job(service, dataset, "sig", "{'covariates': ['patient']}"), 422,
                   "covariate");
    assert_problem(try_job(service, dataset, "ecf", "{'where': {'patient': ['p1', 'p2', 'p3']}}"),
                   422, "4");
}

TEST(progression_judges_each_method_s_pairs) {
    TestService *service = *state;
    const char *dataset = planted(service);
    const char *jobs[][2] = {{"sig", "{" QUICK "}"},
                             {"daga", "{'controls': 5, 'fdr': 0.01}"},
                             {"fisher", "{" QUICK "}"}};
    for (size_t j = 0; j < G_N_ELEMENTS(jobs); j++) {
        json_t *pairs = run_job(service, dataset, jobs[j][0], jobs[j][1]);
        const char *id = text_at(pairs, "id");
        json_t *job =
            run_job(service, dataset, "progression",
                    service_text(service, "{'job': '%s', 'top': 60, 'permutations': 19}", id));
        bool is_symmetric = j == 2;
        assert_near(number_at(job, "summary.rs"), is_symmetric, 0);
        assert_true(is_symmetric ? number_at(job, "summary.ps_mean") == 0
                                 : number_at(job, "summary.ps_mean") > 1);
        json_t *scores = job_page(service, job, "scores");
        assert_near(number_at(scores, "total"), 60, 0);
        assert_string_equal(text_at(scores, "items.7.gene_b"),
                            text_at(job_page(service, pairs, "pairs?max_q=1"), "items.7.gene_b"));
        json_t *bins = job_rows(service, job, "distribution?limit=2000"), *bin;
        size_t i;
        double counted = 0;
        json_array_foreach (bins, i, bin)
            counted += number_at(bin, "pairs");
        assert_near(counted, 60, 0);
        if (j == 1)
            assert_problem(try_job(service, dataset, "progression",
                                   service_text(service, "{'job': '%s'}", id)),
                           422, "no significant pairs", "top");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tables_agree_with_the_summary),
        cmocka_unit_test(the_paper_s_preset_counts_more_than_it_stores),
        cmocka_unit_test(a_job_on_a_truncated_table_is_estimated_by_the_stored_pairs),
        cmocka_unit_test(sample_order_kernel_and_threads_change_no_byte),
        cmocka_unit_test(unusable_requests_are_refused_at_once),
        cmocka_unit_test(progression_judges_each_method_s_pairs),
    };
    return cmocka_run_group_tests(tests, service_setup, service_teardown);
}
