#include "server/http/request.h"

#include <string.h>

bool reply_with(Request *request, const char *content_type, struct MHD_Response *response) {
    if (!response)
        g_error("out of memory for a reply");
    request->status = MHD_HTTP_OK;
    request->response = response;
    if (content_type)
        MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, content_type);
    return true;
}

bool reply_text(Request *request, const char *content_type, char *text) {
    return reply_with(
        request, content_type,
        MHD_create_response_from_buffer_with_free_callback(strlen(text), text, g_free));
}

static bool reply_document(Request *request, const char *content_type, json_t *document) {
    g_autoptr(json_t) owned = document;
    if (!owned)
        return false;
    g_autofree char *text = json_write(owned);
    return reply_text(request, content_type, g_strconcat(text, "\n", nullptr));
}

bool reply_json(Request *request, json_t *document) {
    return reply_document(request, "application/json", document);
}

bool reply_created(Request *request, unsigned status, const char *collection, json_t *document) {
    g_autofree char *location = g_strconcat(collection, "/", member_text(document, "id"), nullptr);
    if (!reply_json(request, document))
        return false;
    request->status = status;
    MHD_add_response_header(request->response, MHD_HTTP_HEADER_LOCATION, location);
    return true;
}

bool reply_empty(Request *request) {
    reply_with(request, nullptr,
               MHD_create_response_from_buffer(0, nullptr, MHD_RESPMEM_PERSISTENT));
    request->status = MHD_HTTP_NO_CONTENT;
    return true;
}

void reply_as_file(Request *request, const char *name) {
    g_autofree char *disposition = g_strdup_printf("attachment; filename=\"%s\"", name);
    MHD_add_response_header(request->response, MHD_HTTP_HEADER_CONTENT_DISPOSITION, disposition);
}

void reply_problem(Request *request, const GError *error) {
    static const unsigned statuses[] = {
        [ERROR_INVALID] = 422,      [ERROR_MALFORMED] = 400, [ERROR_TOO_LARGE] = 413,
        [ERROR_UNSUPPORTED] = 415,  [ERROR_NOT_FOUND] = 404, [ERROR_CONFLICT] = 409,
        [ERROR_UNAUTHORIZED] = 401, [ERROR_FORBIDDEN] = 403, [ERROR_WRONG_METHOD] = 405,
        [ERROR_BUSY] = 503,         [ERROR_NO_MEMORY] = 503, [ERROR_DISK_FULL] = 507,
        [ERROR_CANCELLED] = 503,    [ERROR_INTERNAL] = 500,
    };
    unsigned status = statuses[error->domain == ONCOSTAGE_ERROR ? error->code : ERROR_INTERNAL];
    reply_document(request, "application/problem+json",
                   json_pack("{ss ss si ss ss*}", "type", "about:blank", "title",
                             MHD_get_reason_phrase_for(status), "status", (int)status, "detail",
                             error->message, "field", error_field(error)));
    request->status = status;
    if (status == MHD_HTTP_SERVICE_UNAVAILABLE)
        MHD_add_response_header(request->response, MHD_HTTP_HEADER_RETRY_AFTER, "5");
    if (status == MHD_HTTP_UNAUTHORIZED)
        MHD_add_response_header(request->response, MHD_HTTP_HEADER_WWW_AUTHENTICATE, "Bearer");
}
