#include "server/http/routes.h"

#include <string.h>

const Route *const route_table[] = {
    service_routes,
    dataset_routes,
    overview_routes,
    gene_set_routes,
    job_routes,
    values_routes,
    bsm_figure_routes,
    pair_figure_routes,
    progression_figure_routes,
    volcano_routes,
    network_routes,
    /* These two end in a wildcard, and so come last. */
    table_routes,
    page_routes,
    nullptr,
};

/* `values` may be nullptr. */
static bool match(const char *pattern, const char *path, char **values) {
    while (*pattern) {
        if (*pattern != '{') {
            if (*pattern++ != *path++)
                return false;
            continue;
        }
        /* A gene's name may hold a slash. */
        size_t length = strcmp(pattern, "{gene}") == 0 ? strlen(path) : strcspn(path, "/");
        if (length == 0)
            return false;
        if (values)
            *values++ = g_strndup(path, length);
        path += length;
        pattern = strchr(pattern, '}') + 1;
    }
    return !*path;
}

static const char *pattern_of(const char *path) {
    for (const Route *const *part = route_table; *part; part++)
        for (const Route *route = *part; route->path; route++)
            if (match(route->path, path, nullptr))
                return route->path;
    return nullptr;
}

static const Route *route_of(const char *method, const char *pattern) {
    for (const Route *const *part = route_table; *part; part++)
        for (const Route *route = *part; route->path; route++)
            if (g_strcmp0(route->path, pattern) == 0 && strcmp(route->method, method) == 0)
                return route;
    return nullptr;
}

char *route_methods(const char *path) {
    const char *pattern = pattern_of(path);
    GString *allowed = g_string_new(nullptr);
    for (const char *const *method = NAMES("GET", "POST", "PUT", "DELETE"); *method; method++)
        if (route_of(*method, pattern))
            g_string_append_printf(allowed, "%s%s", allowed->len ? ", " : "", *method);
    return g_string_free(allowed, FALSE);
}

bool route_find(Request *request, const char *method, const char *path, GError **error) {
    if (!g_utf8_validate(path, -1, nullptr))
        return fail(error, ERROR_MALFORMED, "The path is not UTF-8 text.");
    const char *pattern = pattern_of(path);
    if (!pattern)
        return fail(error, ERROR_NOT_FOUND,
                    "There is nothing at %.200s. /v1/openapi.json lists the routes.", path);
    request->route = route_of(strcmp(method, "HEAD") == 0 ? "GET" : method, pattern);
    if (request->route)
        return match(pattern, path, request->path);
    g_autofree char *allowed = route_methods(path);
    return fail(error, ERROR_WRONG_METHOD, "%s takes %s, not %.20s.", pattern, allowed, method);
}
