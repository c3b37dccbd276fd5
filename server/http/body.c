#include "server/http/body.h"

#include <string.h>

#include "server/http/form.h"

struct Body {
    const Config *config;
    size_t received;
    Form *form; /* either this */
    GString *json;
};

static bool check_size(const Body *body, size_t size, GError **error) {
    size_t limit = body->form ? body->config->upload_bytes : body->config->json_bytes;
    if (size <= limit)
        return true;
    g_autofree char *shown = g_format_size_full(limit, G_FORMAT_SIZE_IEC_UNITS);
    return fail(error, ERROR_TOO_LARGE,
                body->form ? "The upload is larger than the %s that this service takes "
                             "(--max-upload-mib). Compress its files with gzip."
                           : "The JSON is larger than the %s that this service takes "
                             "(--max-json-mib). Send a large matrix as a file.",
                shown);
}

static bool has_type(const char *content_type, const char *wanted) {
    size_t length = strlen(wanted);
    return g_ascii_strncasecmp(content_type, wanted, length) == 0 &&
           strchr("; ", content_type[length]);
}

static bool refuse_type(const Route *route, GError **error) {
    return fail(error, ERROR_UNSUPPORTED, "Send %s%s%s.",
                route->form ? "the fields as multipart/form-data (curl: -F name=@file)" : "",
                route->form && route->json ? ", or " : "",
                route->json ? "JSON with the header Content-Type: application/json (curl: --json)"
                            : "");
}

bool body_begin(Request *request, struct MHD_Connection *connection, GError **error) {
    const Route *route = request->route;
    if (!route->json && !route->form)
        return true;
    const char *type = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Content-Type");
    const char *length = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Content-Length");
    Body *body = request->body = g_new0(Body, 1);
    body->config = request->service->config;
    if (type && route->json && has_type(type, "application/json"))
        body->json = g_string_new(NULL);
    else if (!type || !route->form || !has_type(type, "multipart/form-data"))
        return refuse_type(route, error);
    else if (!(body->form = form_new(connection, route->form,
                                     store_scratch_folder(request->service->store), error)))
        return false;
    return !length || check_size(body, g_ascii_strtoull(length, NULL, 10), error);
}

bool body_add(Body *body, const char *bytes, size_t size, GError **error) {
    if (!check_size(body, body->received += size, error))
        return false;
    if (body->form)
        return form_add(body->form, bytes, size, error);
    g_string_append_len(body->json, bytes, (gssize)size);
    return true;
}

static bool is_deeper_than(json_t *value, size_t depth) {
    if (!json_is_array(value) && !json_is_object(value))
        return false;
    if (depth == 0)
        return true;
    for (size_t i = 0; i < json_array_size(value); i++)
        if (is_deeper_than(json_array_get(value, i), depth - 1))
            return true;
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at))
        if (is_deeper_than(json_object_iter_value(at), depth - 1))
            return true;
    return false;
}

static json_t *parse_json(const Body *body, GError **error) {
    json_error_t fault;
    g_autoptr(json_t) value = json_loadb(body->json->str, body->json->len,
                                         JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &fault);
    if (value ? is_deeper_than(value, body->config->json_depth)
              : json_error_code(&fault) == json_error_stack_overflow)
        fail(error, ERROR_MALFORMED, "The JSON is nested more than %zu deep (--max-json-depth).",
             body->config->json_depth);
    else if (!value)
        fail(error, ERROR_MALFORMED, "The JSON cannot be read at line %d, column %d: %s.",
             fault.line, fault.column, fault.text);
    else if (!json_is_object(value))
        fail(error, ERROR_MALFORMED, "The JSON must be an object, in braces.");
    else
        return g_steal_pointer(&value);
    return NULL;
}

bool body_finish(Request *request, GError **error) {
    Body *body = request->body;
    if (!body)
        return true;
    g_autoptr(json_t) given = body->form ? form_finish(body->form, error) : parse_json(body, error);
    if (given)
        request->fields = body->form ? parameters_check_texts(request->route->form, given, error)
                                     : parameters_check(request->route->json, given, error);
    return request->fields;
}

void body_free(Body *body) {
    if (!body)
        return;
    form_free(body->form);
    if (body->json)
        g_string_free(body->json, TRUE);
    g_free(body);
}

bool body_is_form(const Body *body) {
    return body->form;
}

InputFile body_file(const Body *body, const char *field) {
    const FormFile *file = body->form ? form_file(body->form, field) : NULL;
    return file ? (InputFile){file->path, file->name, field} : (InputFile){0};
}

const char *body_file_sha256(const Body *body, const char *field) {
    return form_file(body->form, field)->sha256;
}
