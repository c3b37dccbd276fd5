#include "server/http/url.h"

#include <string.h>

const Parameter page_parameters[] = {
    {"limit", PARAMETER_INTEGER, "The most items to give.", "100", 0, 10000},
    {"offset", PARAMETER_INTEGER, "How many items to pass over.", "0", 0, 1e15},
    {},
};

Page page_of(const json_t *query) {
    return (Page){(size_t)member_number(query, "limit"), (size_t)member_number(query, "offset")};
}

/* A %00 would cut a path or a value short. It becomes a byte that no UTF-8 text holds. */
size_t url_unescape([[maybe_unused]] void *context,
                    [[maybe_unused]] struct MHD_Connection *connection, char *text) {
    size_t length = MHD_http_unescape(text);
    for (char *zero; (zero = memchr(text, '\0', length));)
        *zero = '\xFF';
    return length;
}

typedef struct {
    json_t *texts;
    GError **error;
} Arguments;

static enum MHD_Result add_argument(void *context, [[maybe_unused]] enum MHD_ValueKind kind,
                                    const char *name, const char *value) {
    const Arguments *arguments = context;
    if (!*name)
        return MHD_YES;
    if (!g_utf8_validate(name, -1, nullptr) || (value && !g_utf8_validate(value, -1, nullptr)))
        fail(arguments->error, ERROR_MALFORMED, "The query is not UTF-8 text.");
    else if (json_object_get(arguments->texts, name))
        fail_field(arguments->error, name, "The query has %.80s twice. Give it once.", name);
    else /* A bare ?dry_run must not queue a job. */
        json_object_set_new(arguments->texts, name, json_string(value ? value : "true"));
    return *arguments->error ? MHD_NO : MHD_YES;
}

bool url_read_query(Request *request, struct MHD_Connection *connection, GError **error) {
    const Route *route = request->route;
    g_autoptr(json_t) texts = json_object();
    MHD_get_connection_values(connection, MHD_GET_ARGUMENT_KIND, add_argument,
                              &(Arguments){texts, error});
    if (*error)
        return false;
    const Parameter *const *taken = route->query ? route->query : GROUPS(nullptr);
    request->query =
        route->open_query ? json_incref(texts) : parameters_check_texts(taken, texts, error);
    return request->query;
}
