#include "server/http/body.h"

#include <glib/gstdio.h>
#include <string.h>

#include "server/folders.h"
#include "server/http/form.h"

enum {
    /* Longer JSON waits on the disk, so that slow senders hold no memory. */
    JSON_IN_MEMORY = 1 << 18,
    /* The memory that a body comes to: Jansson's tree, or the doubles of a gzipped matrix. */
    BYTES_PER_BYTE = 20,
};

struct Body {
    const Config *config;
    const char *scratch;
    size_t received;
    Form *form; /* nullptr for JSON */
    GString *json;
    FILE *long_json;
    Reservation *room;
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
    const char *encoding = request_header(connection, "Content-Encoding");
    if (encoding && g_ascii_strcasecmp(encoding, "identity") != 0)
        return fail(error, ERROR_UNSUPPORTED,
                    "Send the body without a Content-Encoding. Its files may be gzipped.");
    const char *type = request_header(connection, "Content-Type");
    const char *length = request_header(connection, "Content-Length");
    Body *body = request->body = g_new0(Body, 1);
    body->config = request->service->config;
    body->scratch = store_scratch_folder(request->service->store);
    if (type && route->json && has_type(type, "application/json"))
        body->json = g_string_new(nullptr);
    else if (!type || !route->form || !has_type(type, "multipart/form-data"))
        return refuse_type(route, error);
    else if (!(body->form = form_new(connection, route->form, body->scratch, error)))
        return false;
    return !length || check_size(body, g_ascii_strtoull(length, nullptr, 10), error);
}

static FILE *open_nameless(const char *folder) {
    g_autofree char *path = nullptr;
    FILE *file = folder_new_file(folder, &path);
    if (file)
        g_unlink(path);
    return file;
}

static bool move_to_disk(Body *body, GError **error) {
    if (!body->long_json)
        body->long_json = open_nameless(body->scratch);
    if (!body->long_json ||
        fwrite(body->json->str, 1, body->json->len, body->long_json) != body->json->len ||
        fflush(body->long_json) != 0)
        return fail_errno(error, "store the upload");
    g_string_truncate(body->json, 0);
    return true;
}

bool body_add(Body *body, const char *bytes, size_t size, GError **error) {
    if (!check_size(body, body->received += size, error))
        return false;
    if (body->form)
        return form_add(body->form, bytes, size, error);
    g_string_append_len(body->json, bytes, (gssize)size);
    /* Windows editors begin a file with a byte order mark. */
    if (body->json->len == body->received && g_str_has_prefix(body->json->str, "\xEF\xBB\xBF"))
        g_string_erase(body->json, 0, 3);
    return body->json->len <= JSON_IN_MEMORY || move_to_disk(body, error);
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

/* json_loadf would take one byte at a time. */
static size_t read_piece(void *out, size_t room, void *file) {
    return fread(out, 1, room, file);
}

static json_t *parse_json(Body *body, GError **error) {
    if (body->long_json && !move_to_disk(body, error))
        return nullptr;
    if (body->long_json && fseek(body->long_json, 0, SEEK_SET) != 0) {
        fail_errno(error, "store the upload");
        return nullptr;
    }
    const size_t flags = JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL;
    /* Jansson leaves this empty where it runs out of memory. */
    json_error_t fault = {};
    g_autoptr(json_t) value = body->long_json
                                  ? json_load_callback(read_piece, body->long_json, flags, &fault)
                                  : json_loadb(body->json->str, body->json->len, flags, &fault);
    if (value ? is_deeper_than(value, body->config->json_depth)
              : json_error_code(&fault) == json_error_stack_overflow)
        fail(error, ERROR_MALFORMED, "The JSON is nested more than %zu deep (--max-json-depth).",
             body->config->json_depth);
    else if (!value && !*fault.text)
        fail(error, ERROR_NO_MEMORY,
             "There is not enough memory for this JSON. Send a large matrix as a file.");
    else if (!value)
        fail(error, ERROR_MALFORMED, "The JSON cannot be read at line %d, column %d: %s.",
             fault.line, fault.column, fault.text);
    else if (!json_is_object(value))
        fail(error, ERROR_MALFORMED, "The JSON must be an object, in braces.");
    else
        return g_steal_pointer(&value);
    return nullptr;
}

bool body_finish(Request *request, GError **error) {
    Body *body = request->body;
    if (!body)
        return true;
    body->room =
        budget_reserve(request->service->budget, (double)body->received * BYTES_PER_BYTE, error);
    if (!body->room)
        return false;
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
    g_clear_pointer(&body->long_json, fclose);
    reservation_free(body->room);
    g_free(body);
}

bool body_is_form(const Body *body) {
    return body->form;
}

InputFile body_file(const Body *body, const char *field) {
    const FormFile *file = body->form ? form_file(body->form, field) : nullptr;
    return file ? (InputFile){file->path, file->name, field} : (InputFile){};
}

const char *body_file_sha256(const Body *body, const char *field) {
    return form_file(body->form, field)->sha256;
}
