#include <signal.h>

#include "tests/support/operator.h"
#include "tests/support/results.h"

#define SMALL_STUDY "{'model':'bsm','gene_count':200}"

TEST(every_route_describes_its_reply) {
    g_autoptr(TestService) service = service_start(nullptr);
    json_t *document = assert_status(api_get(service, "/v1/openapi.json"), 200);
    const char *path, *verb, *status;
    json_t *item, *operation, *response;
    json_object_foreach (json_at(document, "paths"), path, item)
        json_object_foreach (item, verb, operation)
            json_object_foreach (json_at(operation, "responses"), status, response)
                if (status[0] == '2' && strcmp(status, "204") != 0 &&
                    !json_object_get(response, "content"))
                    fail_msg("%s %s has no .reply, .media or .status = 204", verb, path);
    assert_int_equal(
        number_at(document, "components.schemas.sig_parameters.properties.permutations.default"),
        1000);
    json_at(document, "components.schemas.bsm_genes.properties.switch_q");
    json_t *methods = json_at(assert_status(api_get(service, "/v1/methods"), 200), "items");
    assert_int_equal(json_array_size(json_at(document, "components.schemas.ByMethod.oneOf")),
                     json_array_size(methods));
    assert_true(json_equal(api_get(service, "/v1/methods/bsm").json, json_at(methods, "0")));
}

/* The OpenAPI check wants a reply of every route, also where the real studies are absent. */
TEST(a_simulated_study_has_an_overview) {
    g_autoptr(TestService) service = service_start(nullptr);
    const char *dataset = simulate(service, SMALL_STUDY);
    json_t *overview = assert_status(api_get(service, "/v1/datasets/%s/overview", dataset), 200);
    assert_int_equal(json_array_size(json_at(overview, "samples")), 80);
    assert_true(number_at(overview, "samples.0.q1") < number_at(overview, "samples.0.q3"));
}

static Reply call_with_key(TestService *service, Call call, const char *key) {
    call.headers = LIST(service_text(service, "Idempotency-Key: %s", key));
    return api_call(service, call);
}

TEST(a_repeated_post_makes_nothing_new) {
    g_autoptr(TestService) service = service_start(nullptr);
    const Call calls[] = {
        {"POST", "/v1/datasets/simulated", SMALL_STUDY},
        {"POST", "/v1/jobs", "{'dataset':'1','method':'bsm','parameters':{'seed':2,'fdr':0.2}}"},
        {"POST", "/v1/gene-sets", .form = LIST(file_field(service, "file", "set\tabout\tA\tB\n"))},
        {"POST", "/v1/datasets",
         .form = LIST(file_field(service, "matrix", "id\ta\tb\nG\t1\t2\n"))},
    };
    const char *keys[] = {"a", "b", "c", "d"};
    Reply first[G_N_ELEMENTS(calls)];
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++)
        first[i] = call_with_key(service, calls[i], keys[i]);
    service_stop(service, SIGKILL);
    service_restart(service);
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
        Reply again = call_with_key(service, calls[i], keys[i]);
        assert_string_equal(text_at(assert_status(again, first[i].status), "created_at"),
                            text_at(first[i].json, "created_at"));
        assert_contains(again.headers, "Idempotent-Replayed: true");
        assert_string_equal(wire_id(service, again.headers), text_at(first[i].json, "id"));
    }
    assert_problem(call_with_key(service, calls[0], "b"), 422, "different request");
    file_field(service, "matrix", "id\ta\tb\nG\t1\t3\n");
    assert_problem(call_with_key(service, calls[3], "d"), 422, "different request");
    assert_int_equal(list_total(service, "/v1/datasets"), 2);
    assert_int_equal(list_total(service, "/v1/jobs"), 1);
    assert_int_equal(list_total(service, "/v1/gene-sets"), 1);
    assert_true(json_equal(api_get(service, "/v1/gene-sets/1").json, first[2].json));

    assert_status(api_delete(service, "/v1/datasets/2"), 204);
    assert_string_equal(text_at(call_with_key(service, calls[3], "d").json, "id"), "3");
}

TEST(overlapping_posts_with_one_key_make_one_data_set) {
    g_autoptr(TestService) service = service_start(nullptr);
    g_autofree char *matrix = staged_matrix("G", 5000, 12);
    g_autofree char *request = upload_request(matrix, "Idempotency-Key: once\r\n");
    int wires[6];
    for (size_t i = 0; i < G_N_ELEMENTS(wires); i++)
        wires[i] = wire_open(service, request);
    for (size_t i = 0; i < G_N_ELEMENTS(wires); i++) {
        g_autofree char *reply = wire_read(wires[i]);
        assert_int_equal(wire_status(reply), 201);
        assert_string_equal(wire_id(service, reply),
                            text_at(api_get(service, "/v1/datasets").json, "items.0.id"));
    }
    assert_string_equal(ask_database(service, "SELECT count(*) FROM datasets"), "1");
}

TEST(metrics_count_requests_and_jobs) {
    g_autoptr(TestService) service = service_start(nullptr);
    run_job(service, simulate(service, SMALL_STUDY), "bsm", "{}");
    api_get(service, "/v1/datasets/7");
    api_get(service, "/v1/datasets/8");
#define ROUTE "{method=\"GET\",route=\"/v1/datasets/{id}\""
    assert_soon(metric(service, "oncostage_http_requests_total" ROUTE ",status=\"404\"}") == 2);
    assert_int_equal(
        metric(service, "oncostage_http_request_duration_seconds_bucket" ROUTE ",le=\"+Inf\"}"), 2);
    assert_int_equal(metric(service, "oncostage_jobs{status=\"succeeded\"}"), 1);
    assert_int_equal(metric(service, "oncostage_jobs{status=\"failed\"}"), 0);
    assert_int_equal(metric(service, "oncostage_datasets"), 1);
    assert_true(metric(service, "process_resident_memory_bytes") > 1e6);
}

TEST(the_log_has_ids_and_nothing_of_the_data) {
    g_autoptr(TestService) service = service_start(nullptr);
    api_upload(service, LIST(file_field(service, "matrix", "id\tSECRET1\tSECRET2\nSECRET3\t1\t2\n"),
                             "name=SECRET4"));
    api_upload(service, LIST(file_field(service, "matrix", "id\ta\tb\nG\t1\tSECRET5\n")));
    assert_status(api_get(service, "/v1/datasets/1/genes/SECRET3"), 200);
    api_get(service, "/v1/datasets/SECRET6?SECRET7=SECRET8");
    api_get(service, "/SECRET9");
    run_job(service, simulate(service, SMALL_STUDY), "bsm", "{}");
    assert_contains(api_get(service, "/healthz").headers, "X-Request-Id: ");
    service_stop(service, SIGTERM);
    const char *log = read_in(service, "log");
    assert_null(strstr(log, "SECRET"));
    assert_contains(log, "\"request\":3,\"method\":\"GET\",\"route\":\"/v1/datasets/{id}/genes/");
    assert_contains(log, "\"event\":\"job_ended\",\"job\":\"1\",\"outcome\":\"succeeded\"");
    g_auto(GStrv) lines = g_strsplit_set(g_strchomp((char *)log), "\n", -1);
    for (char **line = lines; *line; line++) {
        g_ptr_array_add(service->kept, json_loads(*line, 0, nullptr));
        text_at(service->kept->pdata[service->kept->len - 1], "time");
    }
}

static bool folder_holds(TestService *service, const char *text) {
    return run_program(service, LIST("grep", "-rq", text, path_in(service, "data"))).status == 0;
}

static const char *upload_and_run(TestService *service, const char *prefix, int genes) {
    g_autofree char *matrix = staged_matrix(prefix, genes, 12);
    Reply reply =
        api_upload(service, LIST(file_field(service, "matrix", matrix), "header_is_stage=true",
                                 "stages=early,late", service_text(service, "name=%s", prefix)));
    return text_at(run_job(service, text_at(reply.json, "id"), "bsm", "{'permutations':10}"), "id");
}

TEST(deleting_removes_the_bytes_and_gives_the_room_back) {
    g_autoptr(TestService) service = service_start(nullptr);
    upload_and_run(service, "BEFORE", 700);
    upload_and_run(service, "SECRET", 20000);
    const char *job = upload_and_run(service, "AFTER", 700);
    const char *kept = api_get(service, "/v1/jobs/%s/genes?max_q=1&format=tsv", job).text;
    assert_true(folder_holds(service, "SECRET"));
    assert_soon(size_in(service, "data/oncostage.db") > 4e6);
    assert_status(api_delete(service, "/v1/datasets/2?with_jobs=true"), 204);
    assert_soon(database_bytes(service) < 2e6);
    assert_false(folder_holds(service, "SECRET"));
    assert_string_equal(api_get(service, "/v1/jobs/%s/genes?max_q=1&format=tsv", job).text, kept);
}

TEST(a_backup_of_a_live_database_restores) {
    g_autoptr(TestService) service = service_start(nullptr);
    const char *job = upload_and_run(service, "G", 3000);
    const char *table = service_text(service, "/v1/jobs/%s/genes?max_q=1&format=tsv", job);
    const char *expected = api_get(service, "%s", table).text;
    const char *unfinished = submit(service, "1", "sig", "{'permutations':100000}");
    const char *const *backup = LIST("oncostage", "backup", path_in(service, "copy.db"),
                                     "--data-dir", path_in(service, "data"));
    assert_string_equal(run_program(service, backup).output, "");
    assert_contains(run_program(service, backup).output, "exists already");
    assert_int_equal(run_program(service, LIST("oncostage", "backup", path_in(service, "other.db"),
                                               "--data-dir", service->folder))
                         .status,
                     2);
    service_stop(service, SIGKILL);

    run_program(service, LIST("rm", "-r", path_in(service, "data")));
    run_program(service, LIST("install", "-D", path_in(service, "copy.db"),
                              path_in(service, "data/oncostage.db")));
    service_restart(service);
    assert_string_equal(api_get(service, "%s", table).text, expected);
    assert_soon(job_has_status(service, unfinished, "running"));
    assert_string_equal(ask_database(service, "PRAGMA integrity_check"), "ok");
    size_t size = size_in(service, "data/oncostage.db");
    assert_status(api_delete(service, "/v1/datasets/1?with_jobs=true"), 204);
    assert_soon(size_in(service, "data/oncostage.db") < size);
}

TEST(the_health_check_tells_up_from_down) {
    g_autoptr(TestService) service = service_start(LIST("ONCOSTAGE_TOKEN=x"));
    const char *const *check = LIST("oncostage", "health", "--listen",
                                    service_text(service, "%s", strrchr(service->url, '/') + 1));
    assert_int_equal(run_program(service, check).status, 0);
    service_stop(service, SIGTERM);
    assert_int_equal(run_program(service, check).status, 1);
}

static void check_example(const char *interpreter, const char *script) {
    need_program(interpreter);
    g_autoptr(TestService) service = service_start(LIST("ONCOSTAGE_TOKEN=x"));
    Outcome outcome = run_program(
        service, LIST("env", "no_proxy=127.0.0.1", "ONCOSTAGE_TOKEN=x",
                      service_text(service, "ONCOSTAGE_URL=%s", service->url), interpreter, script,
                      "docs/examples/matrix.tsv", "docs/examples/samples.tsv",
                      "normal,primary,metastatic", path_in(service, "genes.tsv")));
    if (outcome.status != 0)
        fail_msg("%s", outcome.output);
    assert_contains(outcome.output, "ON_LATE");
    assert_contains(read_in(service, "genes.tsv"), "\nFLAT_1\t");
}

TEST(the_python_example_runs) {
    check_example("/usr/bin/python3", "docs/examples/switches.py");
}

TEST(the_r_example_runs) {
    if (!g_file_test("/usr/lib/R/site-library/httr", G_FILE_TEST_EXISTS))
        skip();
    check_example("/usr/bin/Rscript", "docs/examples/switches.R");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_route_describes_its_reply),
        cmocka_unit_test(a_simulated_study_has_an_overview),
        cmocka_unit_test(a_repeated_post_makes_nothing_new),
        cmocka_unit_test(overlapping_posts_with_one_key_make_one_data_set),
        cmocka_unit_test(metrics_count_requests_and_jobs),
        cmocka_unit_test(the_log_has_ids_and_nothing_of_the_data),
        cmocka_unit_test(deleting_removes_the_bytes_and_gives_the_room_back),
        cmocka_unit_test(a_backup_of_a_live_database_restores),
        cmocka_unit_test(the_health_check_tells_up_from_down),
        cmocka_unit_test(the_python_example_runs),
        cmocka_unit_test(the_r_example_runs),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
