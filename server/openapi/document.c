#include "server/openapi/document.h"

#include <string.h>

#include "server/http/idempotency.h"
#include "server/http/routes.h"
#include "server/http/selection.h"
#include "server/openapi/schemas.h"
#include "server/openapi/shape.h"
#include "server/version.h"

/* `parameters` is an object by name, since tables share many of their filters. */
static void add_parameter(json_t *parameters, const char *place, const Parameter *parameter) {
    json_t *schema = parameter_schema(parameter, true);
    json_object_del(schema, "description");
    json_object_set_new(parameters, parameter->name,
                        json_pack("{ss ss ss* sb so}", "name", parameter->name, "in", place,
                                  "description", parameter->help, "required", parameter->required,
                                  "schema", schema));
}

static void add_query(json_t *parameters, const Parameter *group) {
    for (; group->name; group++)
        add_parameter(parameters, "query", group);
}

static void add_filters(json_t *parameters, const char *pattern) {
    for (const Method *const *method = methods; *method; method++) {
        const ResultTable *table;
        for (size_t t = 0; (table = method_table_at(*method, t)); t++) {
            g_auto(TableParameters) filters = table_parameters(table);
            if (g_pattern_match_simple(pattern, table->storage))
                add_query(parameters, (const Parameter *)filters.parameters->data);
        }
    }
}

static json_t *describe_parameters(const Route *route) {
    static const Parameter key = {
        "Idempotency-Key", PARAMETER_TEXT,
        "A request that is sent again with the same key gives what the first one made."};
    g_autoptr(json_t) parameters = json_object();
    for (const char *at = route->path; (at = strchr(at, '{')); at++) {
        g_autofree char *name = g_strndup(at + 1, strcspn(at + 1, "}"));
        add_parameter(parameters, "path", &(Parameter){name, PARAMETER_TEXT, .required = true});
    }
    if (route_takes_key(route))
        add_parameter(parameters, "header", &key);
    for (const Parameter *const *group = route->query; group && *group; group++)
        add_query(parameters, *group);
    if (route->filters)
        add_filters(parameters, route->filters);
    json_t *list = json_array();
    for (void *at = json_object_iter(parameters); at; at = json_object_iter_next(parameters, at))
        json_array_append(list, json_object_iter_value(at));
    return list;
}

/* Takes `schema`. */
static json_t *media_of(json_t *schema) {
    return schema ? json_pack("{so}", "schema", schema) : nullptr;
}

static json_t *describe_body(const Route *route) {
    if (!route->json && !route->form)
        return nullptr;
    json_t *json = route->json ? fields_schema(route->json, false) : nullptr;
    if (json && parameter_find(route->json, "method"))
        json_object_update_new(json, schema_reference("ByMethod"));
    return json_pack("{sb s{so* so*}}", "required", true, "content", "multipart/form-data",
                     media_of(route->form ? fields_schema(route->form, true) : nullptr),
                     "application/json", media_of(json));
}

static void add_response(json_t *responses, unsigned status, const char *shape,
                         const char *const *media, const json_t *named) {
    json_t *content = shape || media ? json_object() : nullptr, *headers = nullptr;
    if (shape)
        json_object_set_new(content, "application/json", media_of(shape_schema(shape, named)));
    for (; media && *media; media++)
        json_object_set_new(content, *media, json_object());
    if (status == MHD_HTTP_CREATED || status == MHD_HTTP_ACCEPTED)
        headers = json_pack("{s{ss sb s{ss}}}", "Location", "description", "Where it now is.",
                            "required", true, "schema", "type", "string");
    g_autofree char *code = g_strdup_printf("%u", status);
    json_object_set_new(responses, code,
                        json_pack("{ss so* so*}", "description", MHD_get_reason_phrase_for(status),
                                  "headers", headers, "content", content));
}

static json_t *describe_responses(const Route *route, const json_t *named) {
    json_t *responses = json_object();
    add_response(responses, route->status ? route->status : MHD_HTTP_OK, route->reply, route->media,
                 named);
    if (route->dry_reply)
        add_response(responses, MHD_HTTP_OK, route->dry_reply, nullptr, named);
    for (const char *const *range = NAMES("4XX", "5XX"); *range; range++)
        json_object_set_new(responses, *range,
                            json_pack("{ss}", "$ref", "#/components/responses/Problem"));
    return responses;
}

/* GET /v1/jobs/{id} is get_jobs_id. */
static char *operation_name(const char *verb, const char *path) {
    GString *name = g_string_new(verb);
    g_auto(GStrv) words = g_strsplit_set(path, "/{}-.", -1);
    for (char **word = words; *word; word++)
        if (**word && strcmp(*word, "v1") != 0)
            g_string_append_printf(name, "_%s", *word);
    return g_string_free(name, FALSE);
}

static void add_operation(json_t *paths, const Route *route, const json_t *named) {
    g_autofree char *verb = g_ascii_strdown(route->method, -1);
    g_autofree char *name = operation_name(verb, route->path);
    if (!member(paths, route->path))
        json_object_set_new(paths, route->path, json_object());
    json_object_set_new(member(paths, route->path), verb,
                        json_pack("{ss ss so so* so so*}", "operationId", name, "summary",
                                  route->summary, "parameters", describe_parameters(route),
                                  "requestBody", describe_body(route), "responses",
                                  describe_responses(route, named), "security",
                                  route->is_public ? json_array() : nullptr));
}

json_t *openapi_document(void) {
    json_t *named = named_schemas(), *paths = json_object();
    for (const Route *const *part = route_table; *part; part++)
        for (const Route *route = *part; route->path; route++)
            add_operation(paths, route, named);
    json_t *problem =
        json_pack("{ss s{so}}", "description", "What is wrong, where, and what to do (RFC 9457).",
                  "content", "application/problem+json", media_of(schema_reference("Problem")));
    json_t *components =
        json_pack("{so s{so} s{s{ss ss}}}", "schemas", named, "responses", "Problem", problem,
                  "securitySchemes", "token", "type", "http", "scheme", "bearer");
    /* The server's address is relative, and so holds behind a proxy too. */
    return json_pack("{ss s{ss ss ss} s[{ss}] s[{s[]}{}] so so}", "openapi", "3.1.0", "info",
                     "title", "oncostage", "version", ONCOSTAGE_VERSION, "description",
                     "Finds the genes that switch, and the gene pairs that rewire, between tumour "
                     "stages.",
                     "servers", "url", "..", "security", "token", "paths", paths, "components",
                     components);
}
