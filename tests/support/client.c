/* The requests of service.h. */
#include "tests/support/service.h"

#include <curl/curl.h>

#include "tests/support/results.h"

static size_t collect(char *bytes, size_t size, size_t count, void *text) {
    g_string_append_len(text, bytes, (gssize)(size * count));
    return size * count;
}

static curl_mime *form_of(CURL *curl, const char *const *fields) {
    curl_mime *form = curl_mime_init(curl);
    for (; *fields; fields++) {
        g_auto(GStrv) field = g_strsplit(*fields, "=", 2);
        curl_mimepart *part = curl_mime_addpart(form);
        curl_mime_name(part, field[0]);
        if (field[1][0] == '@')
            curl_mime_filedata(part, field[1] + 1);
        else
            curl_mime_data(part, field[1], CURL_ZERO_TERMINATED);
    }
    return form;
}

/* For tests/openapi/check.mjs. */
static void record(Call call, Reply reply, const char *content_type) {
    const char *path = g_getenv("ONCOSTAGE_REPLIES");
    FILE *file = path ? fopen(path, "a") : nullptr;
    if (!file)
        return;
    g_autofree char *type =
        content_type ? g_strndup(content_type, strcspn(content_type, ";")) : nullptr;
    json_t *line = json_pack("{ss ss si ss* sO*}", "method", call.method, "path", call.path,
                             "status", (int)reply.status, "type", type, "json", reply.json);
    if (json_dumpf(line, file, JSON_COMPACT) == 0)
        fputc('\n', file);
    json_decref(line);
    fclose(file);
}

Reply api_call(TestService *service, Call call) {
    CURL *curl = curl_easy_init();
    g_autoptr(GString) body = g_string_new(nullptr);
    g_autoptr(GString) headers = g_string_new(nullptr);
    g_autofree char *json = call.json ? g_strdelimit(g_strdup(call.json), "'", '"') : nullptr;
    struct curl_slist *sent =
        json ? curl_slist_append(nullptr, "Content-Type: application/json") : nullptr;
    for (const char *const *header = call.headers; header && *header; header++)
        sent = curl_slist_append(sent, *header);
    curl_mime *form = call.form ? form_of(curl, call.form) : nullptr;
    curl_easy_setopt(curl, CURLOPT_URL, service_text(service, "%s%s", service->url, call.path));
    curl_easy_setopt(curl, CURLOPT_NOPROXY, "*");
    curl_easy_setopt(curl, CURLOPT_CAINFO, service->certificate);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, 300L);
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, call.method);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, sent);
    if (form)
        curl_easy_setopt(curl, CURLOPT_MIMEPOST, form);
    else if (json || call.bytes)
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, json ? json : call.bytes);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, collect);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, body);
    curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, collect);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, headers);
    CURLcode code = curl_easy_perform(curl);
    Reply reply = {.headers = g_string_chunk_insert(service->texts, headers->str),
                   .text = g_string_chunk_insert_len(service->texts, body->str, (gssize)body->len),
                   .size = body->len,
                   .json = json_loadb(body->str, body->len, 0, nullptr)};
    g_ptr_array_add(service->kept, reply.json);
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &reply.status);
    const char *content_type = nullptr;
    curl_easy_getinfo(curl, CURLINFO_CONTENT_TYPE, &content_type);
    if (code == CURLE_OK)
        record(call, reply, content_type);
    curl_easy_cleanup(curl);
    curl_mime_free(form);
    curl_slist_free_all(sent);
    if (code != CURLE_OK)
        fail_msg("%s %s: %s", call.method, call.path, curl_easy_strerror(code));
    return reply;
}

#define FORMATTED(name, format)                                                                    \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    g_autofree char *(name) = g_strdup_vprintf(format, arguments);                                 \
    va_end(arguments)

Reply api_get(TestService *service, const char *path_format, ...) {
    FORMATTED(path, path_format);
    return api_call(service, (Call){"GET", path});
}

Reply api_delete(TestService *service, const char *path_format, ...) {
    FORMATTED(path, path_format);
    return api_call(service, (Call){"DELETE", path});
}

Reply api_post(TestService *service, const char *path, const char *json_format, ...) {
    FORMATTED(json, json_format);
    return api_call(service, (Call){"POST", path, json});
}

Reply api_upload(TestService *service, const char *const *form) {
    return api_call(service, (Call){"POST", "/v1/datasets", .form = form});
}

const char *upload_shared(TestService *service, const char *study) {
    const char *folder = shared_data(study), *genes = service_text(service, "%s/genes.tsv", folder);
    g_autofree char *order = nullptr;
    assert_true(g_file_get_contents(service_text(service, "%s/stage_order.txt", folder), &order,
                                    nullptr, nullptr));
    Reply reply =
        api_upload(service, LIST(service_text(service, "matrix=@%s/expression.tsv.gz", folder),
                                 service_text(service, "samples=@%s/samples.tsv", folder),
                                 service_text(service, "stages=%s", g_strdelimit(order, "\n", ',')),
                                 g_file_test(genes, G_FILE_TEST_EXISTS)
                                     ? service_text(service, "genes=@%s", genes)
                                     : nullptr));
    return text_at(assert_status(reply, 201), "id");
}

const char *simulate(TestService *service, const char *json) {
    return text_at(assert_status(api_post(service, "/v1/datasets/simulated", "%s", json), 201),
                   "id");
}

const char *submit(TestService *service, const char *dataset, const char *method,
                   const char *parameters) {
    return text_at(assert_status(try_job(service, dataset, method, parameters), 202), "id");
}

json_t *await_job(TestService *service, const char *job) {
    for (int minute = 0; minute < 15; minute++) {
        json_t *document = assert_status(api_get(service, "/v1/jobs/%s?wait=60", job), 200);
        if (!json_is_null(json_at(document, "finished_at")))
            return document;
    }
    fail_msg("Job %s did not end", job);
}

json_t *run_job(TestService *service, const char *dataset, const char *method,
                const char *parameters) {
    json_t *job = await_job(service, submit(service, dataset, method, parameters));
    if (strcmp(text_at(job, "status"), "succeeded") != 0)
        fail_msg("The job did not succeed: %s", json_dumps(job, 0));
    return job;
}

json_t *json_at(const json_t *json, const char *path) {
    g_auto(GStrv) steps = g_strsplit(path, ".", -1);
    json_t *value = (json_t *)json;
    for (char **step = steps; *step; step++)
        value = json_is_array(value) ? json_array_get(value, g_ascii_strtoull(*step, nullptr, 10))
                                     : json_object_get(value, *step);
    if (!value)
        fail_msg("No %s in %.900s", path, json ? json_dumps(json, JSON_ENCODE_ANY) : "(no JSON)");
    return value;
}

const char *text_at(const json_t *json, const char *path) {
    if (!json_is_string(json_at(json, path)))
        fail_msg("%s is not a text in %.900s", path, json_dumps(json, 0));
    return json_string_value(json_at(json, path));
}

double number_at(const json_t *json, const char *path) {
    if (!json_is_number(json_at(json, path)))
        fail_msg("%s is not a number in %.900s", path, json_dumps(json, 0));
    return json_number_value(json_at(json, path));
}

json_t *check_status(Reply reply, long status, const char *file, int line) {
    if (reply.status != status)
        check_failed(file, line, "Status %ld, not %ld: %.900s", reply.status, status, reply.text);
    return reply.json;
}

void check_problem(Reply reply, long status, const char *const *parts, const char *file, int line) {
    check_status(reply, status, file, line);
    check_contains(reply.headers, "application/problem+json", file, line);
    for (; *parts; parts++)
        check_contains(text_at(reply.json, "detail"), *parts, file, line);
}
