#include <signal.h>
#include <unistd.h>

#include "tests/support/operator.h"
#include "tests/support/results.h"

#define SLOW_STUDY "{'model':'sig','gene_count':4000}"
#define SLOW_JOB "{'permutations':100000}"

static Reply upload_matrix(TestService *service, const char *matrix) {
    return api_upload(service, LIST(file_field(service, "matrix", matrix), "header_is_stage=true"));
}

static Reply upload_of_size(TestService *service, int genes, int samples) {
    g_autofree char *matrix = staged_matrix("G", genes, samples);
    return upload_matrix(service, matrix);
}

TEST(the_limits_are_shown) {
    g_autoptr(TestService) service = service_start(LIST("ONCOSTAGE_MAX_QUEUE=7"));
    json_t *limits = json_at(assert_status(api_get(service, "/v1/service-info"), 200), "limits");
    assert_near(number_at(limits, "upload_bytes"), 2147483648.0, 0);
    assert_int_equal(number_at(limits, "rows"), 1000000);
    assert_int_equal(number_at(limits, "samples"), 20000);
    assert_int_equal(number_at(limits, "queue_length"), 7);
}

TEST(a_matrix_past_a_limit_is_refused) {
    g_autoptr(TestService) service =
        service_start(LIST("--max-rows=100", "--max-samples=50", "--max-cells=3000",
                           "--max-line-mib=0.01", "--max-unpacked-mib=1"));
    assert_status(upload_of_size(service, 100, 30), 201);
    assert_problem(upload_of_size(service, 101, 4), 413, "100", "rows");
    assert_problem(upload_of_size(service, 4, 51), 413, "50", "samples");
    assert_problem(upload_of_size(service, 100, 31), 413, "3000");
    g_autofree char *long_name = g_strnfill(11000, 'G'),
                    *long_line = staged_matrix(long_name, 2, 4);
    assert_problem(upload_matrix(service, long_line), 413, "line");
    assert_problem(api_post(service, "/v1/datasets/simulated", "{'model':'bsm'}"), 413,
                   "--max-rows");

    g_autofree char *blank = g_strnfill(2 << 20, '\n');
    file_field(service, "packed", service_text(service, "gene\ta\tb\nG\t1\t2%s", blank));
    run_program(service, LIST("gzip", path_in(service, "packed.txt")));
    const char *packed = service_text(service, "matrix=@%s", path_in(service, "packed.txt.gz"));
    assert_problem(api_upload(service, LIST(packed)), 413, "unpack");
    assert_int_equal(list_total(service, "/v1/datasets"), 1);
    assert_string_equal(list_in(service, "data/oncostage.tmp"), "");
}

TEST(a_large_body_is_refused_however_it_is_sent) {
    g_autoptr(TestService) service =
        service_start(LIST("--max-upload-mib=1", "--max-json-mib=0.01"));
    g_autofree char *unsent =
        wire_read(wire_open(service, "POST /v1/datasets HTTP/1.0\r\nContent-Length: 99000000000\r\n"
                                     "Content-Type: multipart/form-data; boundary=cut\r\n\r\n"));
    assert_int_equal(wire_status(unsent), 413);

    /* Browsers and Python send everything before they read. */
    g_autofree char *matrix = g_strnfill(30 << 20, '1'), *request = upload_request(matrix, "");
    g_autofree char *sent = wire_read(wire_open(service, request));
    assert_contains(sent, "--max-upload-mib");

    matrix[2 << 20] = '\0';
    assert_problem(api_call(service, (Call){"POST", "/v1/datasets",
                                            .form = LIST(file_field(service, "matrix", matrix)),
                                            .headers = LIST("Transfer-Encoding: chunked")}),
                   413, "--max-upload-mib");
    assert_problem(api_post(service, "/v1/jobs", "{'dataset':'%.20000s'}", matrix), 413,
                   "--max-json-mib");
    assert_string_equal(list_in(service, "data/oncostage.tmp"), "");
}

TEST(long_json_is_read_and_deep_json_is_refused) {
    g_autoptr(TestService) service = service_start(nullptr);
    Reply padded = api_post(service, "/v1/datasets",
                            "\xEF\xBB\xBF{'genes':['G'],%*s'samples':['a','b'],'values':[[1,2.5]]}",
                            900000, "");
    assert_status(padded, 201);
    assert_near(number_at(api_get(service, "/v1/datasets/1/genes/G").json, "values.1"), 2.5, 0);
    for (size_t depth = 20; depth <= 200000; depth *= 100) {
        g_autofree char *opening = g_strnfill(depth, '['), *closing = g_strnfill(depth, ']');
        assert_problem(api_post(service, "/v1/jobs", "{'dataset':%s%s}", opening, closing), 400,
                       "--max-json-depth");
    }
}

TEST(what_the_http_library_would_misread_is_refused) {
    g_autoptr(TestService) service = service_start(nullptr);
    const char *dataset = simulate(service, "{'model':'bsm','gene_count':10}");
    assert_problem(api_delete(service, "/v1/datasets/%s%%007", dataset), 400, "path");
    assert_problem(api_get(service, "/v1/datasets?limit=1%%007"), 400, "query");
    assert_problem(api_call(service, (Call){"POST", "/v1/jobs", "{}",
                                            .headers = LIST("Content-Encoding: gzip")}),
                   415, "Content-Encoding");
    g_file_set_contents(path_in(service, "name"), "a\0b", 3, nullptr);
    const char *name = service_text(service, "name=@%s", path_in(service, "name"));
    assert_problem(api_upload(service, LIST(name)), 422, "not UTF-8");
}

TEST(shuffles_and_the_queue_are_bounded) {
    g_autoptr(TestService) service = service_start(LIST("--workers=1", "--max-queue=1"));
    const char *dataset = simulate(service, SLOW_STUDY);
    assert_problem(try_job(service, dataset, "sig", "{'permutations':100001}"), 422,
                   "permutations");
    const char *first = submit(service, dataset, "sig", SLOW_JOB);
    assert_soon(job_has_status(service, first, "running"));
    submit(service, dataset, "sig", SLOW_JOB);
    Reply refused = try_job(service, dataset, "sig", SLOW_JOB);
    assert_problem(refused, 503, "--max-queue");
    assert_contains(refused.headers, "Retry-After: ");
}

static void restart_with_memory(TestService *service, double bytes) {
    service_stop(service, SIGTERM);
    g_strfreev(service->arguments);
    service->arguments =
        g_strdupv((char **)LIST(service_text(service, "--max-memory-mib=%f", bytes / 1024 / 1024)));
    service_restart(service);
}

TEST(jobs_wait_for_memory_and_one_that_cannot_fit_is_refused) {
    g_autoptr(TestService) service = service_start(nullptr);
    const char *dataset = simulate(service, SLOW_STUDY);
    Reply plan = api_post(service, "/v1/jobs?dry_run=true",
                          "{'dataset':'%s','method':'sig','parameters':" SLOW_JOB "}", dataset);
    double bytes = number_at(plan.json, "estimate.memory_bytes");
    restart_with_memory(service, 1.5 * bytes);
    const char *first = submit(service, dataset, "sig", SLOW_JOB);
    const char *second = submit(service, dataset, "sig", SLOW_JOB);
    assert_soon(job_has_status(service, first, "running"));
    api_get(service, "/v1/jobs/%s?wait=0.3", second);
    assert_true(job_has_status(service, second, "queued"));
    assert_status(api_delete(service, "/v1/jobs/%s", first), 204);
    assert_soon(job_has_status(service, second, "running"));

    restart_with_memory(service, 0.9 * bytes);
    const char *figure = service_text(service, "%.0f MiB", ceil(bytes / 1024 / 1024));
    assert_problem(try_job(service, dataset, "sig", SLOW_JOB), 422, figure, "--max-memory-mib");
    assert_contains(text_at(await_job(service, second), "error"), figure);
}

TEST(large_requests_take_turns_at_the_memory) {
    g_autoptr(TestService) service = service_start(LIST("--max-request-memory-mib=20"));
    g_autofree char *matrix = staged_matrix("G", 3000, 40), *request = upload_request(matrix, "");
    int wires[8];
    for (size_t i = 0; i < G_N_ELEMENTS(wires); i++)
        wires[i] = wire_open(service, request);
    for (size_t i = 0; i < G_N_ELEMENTS(wires); i++) {
        assert_true(metric(service, "oncostage_request_memory_bytes") <= 20 << 20);
        g_autofree char *reply = wire_read(wires[i]);
        assert_int_equal(wire_status(reply), 201);
    }
    assert_int_equal(metric(service, "oncostage_request_memory_bytes"), 0);
}

TEST(a_request_does_not_wait_for_the_memory_of_its_own_body) {
    g_autoptr(TestService) service = service_start(LIST("--max-request-memory-mib=8"));
    /* The body counts as 6 MB, the matrix as 3.2 MB, and planning a job as 6.4 MB. */
    assert_status(api_post(service, "/v1/datasets/simulated", "{'model':'bsm'%*s}", 300000, ""),
                  201);
    assert_status(
        api_post(service, "/v1/jobs?dry_run", "{'dataset':'1','method':'bsm'%*s}", 300000, ""),
        200);
    assert_int_equal(metric(service, "oncostage_request_memory_bytes"), 0);
}

TEST(surplus_connections_are_told_and_the_others_still_served) {
    g_autoptr(TestService) service = service_start(LIST("--max-connections=2"));
    int first = wire_open(service, "GET /healthz HTTP/1.0\r\n"), second = wire_open(service, "");
    Reply refused = api_get(service, "/v1/jobs");
    assert_problem(refused, 503, "--max-connections");
    assert_contains(refused.headers, "Retry-After: ");
    int third = wire_open(service, "");
    assert_int_equal(write(first, "\r\n", 2), 2);
    g_autofree char *reply = wire_read(first);
    assert_int_equal(wire_status(reply), 200);
    close(second);
    close(third);
    assert_soon(api_get(service, "/v1/jobs").status == 200);
}

TEST(a_wait_is_not_idleness) {
    g_autoptr(TestService) service = service_start(LIST("--max-idle-seconds=1"));
    const char *job = submit(service, simulate(service, SLOW_STUDY), "sig", SLOW_JOB);
    assert_status(api_get(service, "/v1/jobs/%s?wait=2.2", job), 200);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_limits_are_shown),
        cmocka_unit_test(a_matrix_past_a_limit_is_refused),
        cmocka_unit_test(a_large_body_is_refused_however_it_is_sent),
        cmocka_unit_test(long_json_is_read_and_deep_json_is_refused),
        cmocka_unit_test(what_the_http_library_would_misread_is_refused),
        cmocka_unit_test(shuffles_and_the_queue_are_bounded),
        cmocka_unit_test(jobs_wait_for_memory_and_one_that_cannot_fit_is_refused),
        cmocka_unit_test(large_requests_take_turns_at_the_memory),
        cmocka_unit_test(a_request_does_not_wait_for_the_memory_of_its_own_body),
        cmocka_unit_test(surplus_connections_are_told_and_the_others_still_served),
        cmocka_unit_test(a_wait_is_not_idleness),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
