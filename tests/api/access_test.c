#include <signal.h>
#include <sys/stat.h>

#include "tests/support/operator.h"
#include "tests/support/results.h"

#define TOKEN "ONCOSTAGE_TOKEN=open-sesame"
#define BEARER "Authorization: Bearer open-sesame"

static Reply get_with(TestService *service, const char *path, const char *header) {
    return api_call(service, (Call){"GET", path, .headers = LIST(header)});
}

TEST(only_this_machine_is_answered_without_a_token) {
    g_autoptr(TestService) service = service_start(nullptr);
    for (const char *const *own =
             LIST("Host: localhost:9000", "Host: LOCALHOST", "Host: [::1]:80", "Host: 127.0.0.1");
         *own; own++)
        assert_status(get_with(service, "/v1/jobs", *own), 200);
    assert_status(get_with(service, "/v1/jobs", service_text(service, "Origin: %s", service->url)),
                  200);
    for (const char *const *foreign =
             LIST("Host: example.org", "Host: localhost.example.org", "Host: 127.0.0.1.example.org",
                  "Host: example.org@localhost", "Origin: https://example.org", "Origin: null",
                  "Origin: http://127.0.0.1:1");
         *foreign; foreign++) {
        assert_status(get_with(service, "/v1/jobs", *foreign), 403);
        assert_status(api_call(service, (Call){"POST", "/v1/datasets/simulated", "{'model':'bsm'}",
                                               .headers = LIST(*foreign)}),
                      403);
    }
    assert_int_equal(list_total(service, "/v1/datasets"), 0);
}

TEST(a_token_guards_every_route_but_the_page_and_the_health_check) {
    g_autoptr(TestService) service = service_start(LIST(TOKEN "\n"));
    json_t *paths =
        json_at(assert_status(get_with(service, "/v1/openapi.json", BEARER), 200), "paths");
    const char *path, *verb;
    json_t *item, *operation;
    json_object_foreach (paths, path, item) {
        if (g_strv_contains(LIST("/", "/{file}", "/healthz"), path))
            continue;
        json_object_foreach (item, verb, operation) {
            g_autofree char *method = g_ascii_strup(verb, -1);
            Reply reply = api_call(service, (Call){method, path});
            assert_problem(reply, 401, "Bearer");
            assert_contains(reply.headers, "WWW-Authenticate: Bearer");
        }
    }
    for (const char *const *open = LIST("/", "/app.js", "/healthz"); *open; open++)
        assert_status(api_get(service, "%s", *open), 200);
    for (const char *const *wrong =
             LIST("Authorization: Bearer open-sesam", "Authorization: Bearer open-sesame2",
                  "Authorization: Bearer", "Authorization: Basic open-sesame");
         *wrong; wrong++)
        assert_status(get_with(service, "/v1/jobs", *wrong), 401);
    assert_status(api_call(service, (Call){"GET", "/v1/jobs",
                                           .headers = LIST("authorization: bearer  open-sesame",
                                                           "Host: lab.example.org")}),
                  200);
    assert_null(strstr(read_in(service, "log"), "sesam"));
}

static unsigned mode_in(TestService *service, const char *name) {
    struct stat file;
    assert_int_equal(stat(path_in(service, name), &file), 0);
    return file.st_mode & 0777;
}

static void use_url(TestService *service, const char *url) {
    g_free(service->url);
    service->url = g_strdup(url);
}

static void reach_by_loopback(TestService *service) {
    use_url(service, service_text(service, "http://127.0.0.1%s", strrchr(service->url, ':')));
}

TEST(a_public_address_gets_a_token_that_is_shown_once) {
    g_autoptr(TestService) service = service_start(LIST("--listen", "0.0.0.0:0"));
    reach_by_loopback(service);
    const char *token = g_strchomp((char *)read_in(service, "data/oncostage.token"));
    const char *bearer = service_text(service, "Authorization: Bearer %s", token);
    assert_int_equal(strlen(token), 64);
    assert_contains(service->greeting, token);
    assert_int_equal(mode_in(service, "data/oncostage.token"), 0600);
    assert_status(api_get(service, "/v1/jobs"), 401);

    service_stop(service, SIGTERM);
    service_restart(service);
    reach_by_loopback(service);
    assert_status(get_with(service, "/v1/jobs", bearer), 200);
    assert_contains(service->greeting, "oncostage.token");
    assert_null(strstr(service->greeting, token));
    assert_null(strstr(read_in(service, "log"), token));
}

TEST(the_data_folder_is_made_private) {
    g_autoptr(TestService) service = service_start(nullptr);
    service_stop(service, SIGTERM);
    g_mkdir_with_parents(path_in(service, "data/oncostage.work"), 0700);
    assert_int_equal(
        run_program(service, LIST("chmod", "-R", "a+rX", path_in(service, "data"))).status, 0);
    service_restart(service);
    assert_int_equal(mode_in(service, "data"), 0700);
    assert_int_equal(mode_in(service, "data/oncostage.tmp"), 0700);
    assert_int_equal(mode_in(service, "data/oncostage.db"), 0600);
    assert_int_equal(mode_in(service, "data/oncostage.db-wal"), 0600);
}

TEST(tls_is_served_and_a_wrong_key_is_named) {
    g_autoptr(TestService) files = service_start(nullptr);
    const char *certificate = path_in(files, "certificate.pem"), *key = path_in(files, "key.pem");
    assert_int_equal(
        run_program(files, LIST("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj",
                                "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1", "-out",
                                certificate, "-keyout", key))
            .status,
        0);
    g_autoptr(TestService) service =
        service_start(LIST("--tls-cert", certificate, "--tls-key", key));
    assert_true(g_str_has_prefix(service->url, "https://127.0.0.1:"));
    service->certificate = certificate;
    run_job(service, simulate(service, "{'model':'bsm','gene_count':50}"), "bsm", "{}");
    g_autofree char *plain = wire_read(wire_open(service, "GET /healthz HTTP/1.0\r\n\r\n"));
    assert_int_equal(wire_status(plain), 0);
    assert_int_equal(
        run_program(service, LIST("oncostage", "health", "--listen", strrchr(service->url, '/') + 1,
                                  "--tls-cert", certificate, "--tls-key", key))
            .status,
        0);

    Outcome swapped =
        run_program(files, LIST("oncostage", "serve", "--tls-cert", key, "--tls-key", certificate));
    assert_int_equal(swapped.status, 2);
    assert_contains(swapped.output, "must be a PEM certificate and its key");
    assert_contains(run_program(files, LIST("oncostage", "serve", "--tls-key", key)).output,
                    "both --tls-cert and --tls-key");
}

/* Puts nginx, with the shipped settings, before the service. */
static void start_proxy(TestService *service) {
    g_autoptr(TestService) port_holder = service_start(nullptr);
    const char *port = service_text(service, "%s", strrchr(port_holder->url, ':'));
    service_stop(port_holder, SIGTERM);
    g_autofree char *shipped = nullptr;
    assert_true(g_file_get_contents("docs/examples/nginx.conf", &shipped, nullptr, nullptr));
    g_autoptr(GString) location = g_string_new(shipped);
    g_string_replace(location, "http://127.0.0.1:8080", service->url, 1);
    const char *settings =
        service_text(service,
                     "pid nginx.pid; events {} http { access_log off; client_body_temp_path t;"
                     " proxy_temp_path t; fastcgi_temp_path t; uwsgi_temp_path t; scgi_temp_path t;"
                     " server { listen 127.0.0.1%s;\n%s } }",
                     port, location->str);
    const char *path = path_in(service, "nginx.conf");
    assert_true(g_file_set_contents(path, settings, -1, nullptr));
    Outcome started = run_program(
        service, LIST("/usr/sbin/nginx", "-p", service->folder, "-e", "nginx.log", "-c", path));
    assert_string_equal(started.output, "");
    use_url(service, service_text(service, "http://127.0.0.1%s/oncostage", port));
}

TEST(it_works_behind_nginx_under_a_sub_path) {
    need_program("/usr/sbin/nginx");
    g_autoptr(TestService) service = service_start(LIST(TOKEN));
    g_autofree char *matrix = staged_matrix("G", 30000, 12);
    const char *file = file_field(service, "matrix", matrix);
    start_proxy(service);
    Reply page = api_get(service, "/"), script = api_get(service, "/app.js");
    Reply refused = api_get(service, "/v1/jobs");
    Reply made =
        api_call(service, (Call){"POST", "/v1/datasets", .form = LIST(file, "header_is_stage=true"),
                                 .headers = LIST(BEARER)});
    kill((pid_t)strtol(read_in(service, "nginx.pid"), nullptr, 10), SIGTERM);
    assert_status(page, 200);
    assert_null(strstr(page.text, "=\"/"));
    assert_status(script, 200);
    assert_status(refused, 401);
    assert_status(made, 201);
    assert_contains(made.headers, "/oncostage/v1/datasets/1\r\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_this_machine_is_answered_without_a_token),
        cmocka_unit_test(a_token_guards_every_route_but_the_page_and_the_health_check),
        cmocka_unit_test(a_public_address_gets_a_token_that_is_shown_once),
        cmocka_unit_test(the_data_folder_is_made_private),
        cmocka_unit_test(tls_is_served_and_a_wrong_key_is_named),
        cmocka_unit_test(it_works_behind_nginx_under_a_sub_path),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
