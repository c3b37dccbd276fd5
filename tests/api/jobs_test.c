#include "tests/support/results.h"

#include <signal.h>

/* Far longer than any test waits for. */
static const char endless[] = "{'permutations':100000}";

static const char *pair_study(TestService *service) {
    return simulate(service, "{'model':'sig','gene_count':6000}");
}

static const char *small_study(TestService *service) {
    return simulate(service, "{'model':'sig','gene_count':300,'samples_per_stage':12}");
}

static json_t *await_progress(TestService *service, const char *job) {
    for (int attempt = 0; attempt < 6000; attempt++) {
        json_t *document = api_get(service, "/v1/jobs/%s?wait=0.02", job).json;
        if (number_at(document, "progress.fraction") > 0)
            return document;
    }
    fail_msg("Job %s made no progress", job);
}

static Reply cancel(TestService *service, const char *job) {
    return api_call(service, (Call){"POST", service_text(service, "/v1/jobs/%s/cancel", job)});
}

static const char *rows_of(TestService *service, const char *job, const char *table) {
    Reply reply = api_get(service, "/v1/jobs/%s/%s?max_q=1&format=tsv", job, table);
    assert_status(reply, 200);
    return reply.text;
}

TEST(a_job_shows_every_parameter_and_its_end) {
    g_autoptr(TestService) service = service_start(nullptr);
    const char *dataset = small_study(service);
    Reply reply = api_post(service, "/v1/jobs",
                           "{'dataset':'%s','method':'sig','parameters':{'preset':'paper',"
                           "'floor':0.5,'controls':5}}",
                           dataset);
    assert_status(reply, 202);
    assert_contains(reply.headers, "Location: /v1/jobs/1\r");
    json_t *job = await_job(service, "1");
    assert_string_equal(text_at(job, "status"), "succeeded");
    assert_near(number_at(job, "progress.fraction"), 1, 0);
    assert_string_equal(text_at(job, "parameters.stages.1"), "tumor");
    assert_string_equal(text_at(job, "parameters.selection"), "nominal");
    assert_near(number_at(job, "parameters.floor"), 0.5, 0);
    assert_near(number_at(job, "parameters.seed"), 1, 0);
    assert_true(strcmp(text_at(job, "started_at"), text_at(job, "finished_at")) <= 0);
    assert_problem(cancel(service, "1"), 409, "succeeded");

    g_autofree char *parameters = json_dumps(json_at(job, "parameters"), 0);
    const char *again = text_at(run_job(service, dataset, "sig", parameters), "id");
    assert_string_equal(rows_of(service, again, "pairs"), rows_of(service, "1", "pairs"));
    assert_int_equal(list_total(service, "/v1/jobs?status=succeeded&dataset=1"), 2);
    assert_int_equal(list_total(service, "/v1/jobs?dataset=2"), 0);
}

TEST(bad_jobs_are_refused_at_once) {
    g_autoptr(TestService) service = service_start(nullptr);
    small_study(service);
    simulate(service, "{'model':'bsm','samples_per_stage':3,'gene_count':500}");
    static const struct {
        const char *dataset, *method, *parameters, *field, *detail;
    } cases[] = {
        {"1", "bsm", "{'permutation':5}", "permutation", "Did you mean \"permutations\"?"},
        {"1", "bms", "{}", "method", "\"bsm\"?"},
        {"1", "bsm", "{'fdr':2}", "fdr", "from 0 to 1, not 2"},
        {"1", "bsm", "{'seed':1.5}", "seed", "whole number"},
        {"1", "bsm", "{'permutations':'many'}", "permutations", "not \"many\""},
        {"1", "bsm", "{'scale':'log'}", "scale", "\"log2_plus_1\""},
        {"1", "bsm", "{'stages':['normal']}", "stages", "2 to 12"},
        {"1", "bsm", "{'stages':['normal',{'label':'x'}]}", "stages", "\"labels\"?"},
        {"1", "bsm", "{'blocks':'patient'}", "blocks", "no column \"patient\""},
        {"1", "sig", "{'permutations':10}", "permutations", "alpha"},
        {"2", "sig", "{}", "stages", "exactly 2"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Reply reply = try_job(service, cases[i].dataset, cases[i].method, cases[i].parameters);
        assert_problem(reply, 422, cases[i].detail);
        assert_string_equal(text_at(reply.json, "field"), cases[i].field);
    }
    json_t *stages = json_at(api_get(service, "/v1/datasets/2").json, "stages");
    const char *early = text_at(stages, "0.name");
    assert_problem(api_post(service, "/v1/jobs",
                            "{'dataset':'2','method':'sig','parameters':{'stages':'%s,%s'}}", early,
                            text_at(stages, "1.name")),
                   422, early, "3", "4");
    assert_problem(api_post(service, "/v1/jobs", "{'dataset':'9','method':'bsm'}"), 404, "\"9\"");
    assert_int_equal(list_total(service, "/v1/jobs"), 0);
}

TEST(a_dry_run_queues_nothing) {
    g_autoptr(TestService) service = service_start(nullptr);
    small_study(service);
    for (const char *const *path = LIST("/v1/jobs?dry_run=true", "/v1/jobs?dry_run"); *path;
         path++) {
        json_t *plan = assert_status(api_post(service, *path, "{'dataset':1,'method':'sig'}"), 200);
        assert_near(number_at(plan, "stages.1.count"), 12, 0);
        assert_true(number_at(plan, "estimate.seconds") > 0);
        assert_true(number_at(plan, "estimate.memory_bytes") > 300 * 24 * 8);
    }
    assert_int_equal(list_total(service, "/v1/jobs"), 0);
}

TEST(long_jobs_keep_no_quick_job_waiting) {
    g_autoptr(TestService) service = service_start(LIST("--workers", "2", "--threads", "2"));
    const char *dataset = pair_study(service);
    const char *first = submit(service, dataset, "sig", endless);
    const char *second = submit(service, dataset, "sig", endless);
    json_t *running = await_progress(service, first);
    assert_true(number_at(running, "progress.eta_seconds") > 0);
    assert_problem(api_get(service, "/v1/jobs/%s/pairs", first), 409, "running");
    run_job(service, dataset, "bsm", "{'permutations':100}");
    assert_string_equal(job_status(service, first), "running");
    assert_string_equal(job_status(service, second), "queued");
}

TEST(cancelling_and_deleting_free_the_worker) {
    g_autoptr(TestService) service = service_start(LIST("--workers", "1"));
    const char *dataset = pair_study(service), *jobs[4];
    for (size_t i = 0; i < 4; i++)
        jobs[i] = submit(service, dataset, "sig", endless);
    await_progress(service, jobs[0]);
    assert_string_equal(text_at(cancel(service, jobs[1]).json, "status"), "cancelled");
    assert_string_equal(text_at(cancel(service, jobs[0]).json, "status"), "cancelled");
    await_progress(service, jobs[2]);
    assert_true(json_is_null(json_at(api_get(service, "/v1/jobs/%s", jobs[1]).json, "started_at")));
    assert_problem(api_get(service, "/v1/jobs/%s/pairs", jobs[0]), 409, "cancelled");
    assert_status(api_delete(service, "/v1/jobs/%s", jobs[2]), 204);
    await_progress(service, jobs[3]);
    assert_status(api_delete(service, "/v1/datasets/%s?with_jobs=true", dataset), 204);
    run_job(service, small_study(service), "bsm", "{}");
}

TEST(jobs_outlive_the_daemon_and_keep_their_labels) {
    g_autoptr(TestService) service = service_start(LIST("--workers", "1"));
    const char *dataset = small_study(service);
    const char *done = text_at(run_job(service, dataset, "sig", "{}"), "id");
    const char *expected = rows_of(service, done, "nulls");
    const char *running = submit(service, pair_study(service), "sig", endless);
    const char *queued = submit(service, dataset, "sig", "{}");
    const char *other_sheet =
        service_text(service, "sample,stage\n%s,other\n",
                     text_at(api_get(service, "/v1/datasets/%s", dataset).json, "samples.0"));
    assert_status(
        api_call(service, (Call){"PUT", "/v1/datasets/1/samples",
                                 .form = LIST(file_field(service, "samples", other_sheet))}),
        200);
    await_progress(service, running);
    service_stop(service, SIGKILL);
    service_restart(service);
    await_progress(service, running);
    cancel(service, running);
    await_job(service, queued);
    assert_string_equal(rows_of(service, done, "nulls"), expected);
    assert_string_equal(rows_of(service, queued, "nulls"), expected);
}

TEST(a_job_fails_at_its_third_crash_but_not_for_stops) {
    g_autoptr(TestService) service = service_start(nullptr);
    const char *dataset = pair_study(service);
    const char *first = submit(service, dataset, "sig", endless);
    const char *second = submit(service, dataset, "sig", endless);
    static const int signals[] = {SIGTERM, SIGTERM, SIGTERM, SIGKILL, SIGKILL, SIGKILL};
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
        await_progress(service, first);
        /* The two take their last chance apart. */
        if (i + 1 < G_N_ELEMENTS(signals))
            await_progress(service, second);
        service_stop(service, signals[i]);
        service_restart(service);
    }
    json_t *job = api_get(service, "/v1/jobs/%s", first).json;
    assert_string_equal(text_at(job, "status"), "failed");
    assert_contains(text_at(job, "error"), "three times");
    await_progress(service, second);
}

TEST(the_example_is_made_once_and_finds_something) {
    g_autoptr(TestService) service = service_start(LIST("--example"));
    assert_true(number_at(await_job(service, "1"), "summary.significant_switches") > 50);
    assert_true(number_at(await_job(service, "2"), "summary.significant") > 50);
    service_stop(service, SIGTERM);
    service_restart(service);
    assert_string_equal(
        text_at(api_call(service, (Call){"POST", "/v1/datasets/example"}).json, "id"), "1");
    assert_int_equal(list_total(service, "/v1/jobs"), 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_job_shows_every_parameter_and_its_end),
        cmocka_unit_test(bad_jobs_are_refused_at_once),
        cmocka_unit_test(a_dry_run_queues_nothing),
        cmocka_unit_test(long_jobs_keep_no_quick_job_waiting),
        cmocka_unit_test(cancelling_and_deleting_free_the_worker),
        cmocka_unit_test(jobs_outlive_the_daemon_and_keep_their_labels),
        cmocka_unit_test(a_job_fails_at_its_third_crash_but_not_for_stops),
        cmocka_unit_test(the_example_is_made_once_and_finds_something),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
