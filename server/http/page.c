/* The browser page's own files. */
#include <string.h>

#include "server/embedded.h"
#include "server/http/routes.h"

static const char *content_type(const char *name) {
    static const char *const types[][2] = {
        {".html", "text/html; charset=utf-8"},
        {".js", "text/javascript; charset=utf-8"},
        {".css", "text/css; charset=utf-8"},
        {".svg", "image/svg+xml"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        if (g_str_has_suffix(name, types[i][0]))
            return types[i][1];
    return "text/plain; charset=utf-8";
}

static bool get_file(Request *request, GError **error) {
    const char *name = request->path[0] ? request->path[0] : "index.html";
    for (const EmbeddedFile *file = web_files; file->name; file++)
        if (strcmp(file->name, name) == 0)
            return reply_with(request, content_type(name),
                              MHD_create_response_from_buffer(file->size, (void *)file->bytes,
                                                              MHD_RESPMEM_PERSISTENT));
    return fail(error, ERROR_NOT_FOUND, "There is nothing at /%.200s. The API is under /v1.", name);
}

const Route page_routes[] = {
    {"GET", "/", get_file, "The browser page", .open_query = true, .is_public = true,
     .media = NAMES("text/html")},
    {"GET", "/{file}", get_file, "A file of the page", .open_query = true, .is_public = true,
     .media = NAMES("text/html", "text/javascript", "text/css", "image/svg+xml", "text/plain")},
    {},
};
