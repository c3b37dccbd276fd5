#include "tests/support/operator.h"

#include <arpa/inet.h>
#include <sqlite3.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

int wire_open(TestService *service, const char *text) {
    struct sockaddr_in address = {AF_INET,
                                  htons(strtol(strrchr(service->url, ':') + 1, nullptr, 10)),
                                  {htonl(INADDR_LOOPBACK)}};
    int wire = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (wire < 0)
        return -1;
    setsockopt(wire, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){300}, sizeof(struct timeval));
    if (connect(wire, (struct sockaddr *)&address, sizeof address) == 0 &&
        send(wire, text, strlen(text), MSG_NOSIGNAL) == (ssize_t)strlen(text))
        return wire;
    close(wire);
    return -1;
}

char *wire_read(int wire) {
    GString *reply = g_string_new(nullptr);
    char piece[1 << 16];
    for (ssize_t size; wire >= 0 && (size = recv(wire, piece, sizeof piece, 0)) > 0;)
        g_string_append_len(reply, piece, size);
    if (wire >= 0)
        close(wire);
    return g_string_free(reply, FALSE);
}

int wire_status(const char *reply) {
    return (int)strtol(reply + strcspn(reply, " "), nullptr, 10);
}

const char *wire_id(TestService *service, const char *reply) {
    char id[24];
    const char *location = strstr(reply, "\nLocation: ");
    return location && sscanf(location, " Location: /v1/%*[^/]/%23[0-9]", id) == 1
               ? service_text(service, "%s", id)
               : nullptr;
}

char *upload_request(const char *matrix, const char *headers) {
#define PART(name) "--cut\r\nContent-Disposition: form-data; name=\"" name "\""
    g_autofree char *body = g_strconcat(
        PART("header_is_stage") "\r\n\r\ntrue\r\n", PART("stages") "\r\n\r\nearly,late\r\n",
        PART("matrix") "; filename=\"matrix.tsv\"\r\n\r\n", matrix, "\r\n--cut--\r\n", nullptr);
    return g_strdup_printf("POST /v1/datasets HTTP/1.0\r\n%sContent-Length: %zu\r\n"
                           "Content-Type: multipart/form-data; boundary=cut\r\n\r\n%s",
                           headers, strlen(body), body);
}

char *staged_matrix(const char *prefix, int genes, int samples) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    GString *text = g_string_new("gene");
    for (int s = 0; s < samples; s++)
        g_string_append(text, s < samples / 2 ? "\tearly" : "\tlate");
    for (int g = 0; g < genes; g++) {
        g_string_append_printf(text, "\n%s%d", prefix, g);
        for (int s = 0; s < samples; s++)
            g_string_append_printf(text, "\t%d.5", g_rand_int_range(random, 100, 999));
    }
    return g_string_free(text, FALSE);
}

Outcome run_program(TestService *service, const char *const *arguments) {
    g_auto(GStrv) words = g_strdupv((char **)arguments);
    if (strcmp(words[0], "oncostage") == 0) {
        g_free(words[0]);
        words[0] = g_strdup(service_program());
    }
    g_autofree char *output = nullptr, *errors = nullptr;
    g_autoptr(GError) error = nullptr;
    int status;
    assert_ok(g_spawn_sync(nullptr, words, nullptr, G_SPAWN_SEARCH_PATH, nullptr, nullptr, &output,
                           &errors, &status, &error),
              error);
    return (Outcome){WIFEXITED(status) ? WEXITSTATUS(status) : -1,
                     service_text(service, "%s%s", output, errors)};
}

void need_program(const char *name) {
    char *path = g_find_program_in_path(name);
    if (!path)
        skip();
    g_free(path);
}

const char *path_in(TestService *service, const char *name) {
    return service_text(service, "%s/%s", service->folder, name);
}

const char *read_in(TestService *service, const char *name) {
    g_autofree char *text = nullptr;
    size_t size;
    g_autoptr(GError) error = nullptr;
    assert_ok(g_file_get_contents(path_in(service, name), &text, &size, &error), error);
    return g_string_chunk_insert_len(service->texts, text, (gssize)size);
}

size_t size_in(TestService *service, const char *name) {
    struct stat file;
    return stat(path_in(service, name), &file) == 0 ? (size_t)file.st_size : 0;
}

size_t database_bytes(TestService *service) {
    return size_in(service, "data/oncostage.db") + size_in(service, "data/oncostage.db-wal");
}

const char *list_in(TestService *service, const char *name) {
    Outcome listing = run_program(service, LIST("env", "LC_ALL=C", "ls", path_in(service, name)));
    assert_int_equal(listing.status, 0);
    return g_strchomp(g_strdelimit((char *)listing.output, "\n", ' '));
}

const char *ask_database(TestService *service, const char *sql) {
    sqlite3 *database;
    sqlite3_stmt *query;
    sqlite3_open(path_in(service, "data/oncostage.db"), &database);
    sqlite3_busy_timeout(database, 60000);
    sqlite3_prepare_v2(database, sql, -1, &query, nullptr);
    int code = sqlite3_step(query);
    if (code != SQLITE_ROW && code != SQLITE_DONE)
        fail_msg("%s: %s", sql, sqlite3_errmsg(database));
    const char *value = (const char *)sqlite3_column_text(query, 0);
    value = service_text(service, "%s", value ? value : "");
    sqlite3_finalize(query);
    sqlite3_close(database);
    return value;
}

double metric(TestService *service, const char *name) {
    const char *start = service_text(service, "\n%s ", name);
    const char *line = strstr(api_get(service, "/metrics").text, start);
    return line ? g_ascii_strtod(line + strlen(start), nullptr) : NAN;
}

void limit_service(TestService *service, int resource, uint64_t value) {
    struct rlimit limit;
    assert_int_equal(prlimit(service->pid, resource, nullptr, &limit), 0);
    limit.rlim_cur = MIN(value, limit.rlim_max);
    assert_int_equal(prlimit(service->pid, resource, &limit, nullptr), 0);
}
