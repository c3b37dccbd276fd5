/* What the service says about itself. */
#include "server/http/metrics.h"
#include "server/http/routes.h"
#include "server/methods/describe.h"
#include "server/openapi/document.h"
#include "server/version.h"

static bool get_health(Request *request, [[maybe_unused]] GError **error) {
    return reply_json(request, json_pack("{ss}", "status", "ok"));
}

static bool get_service_info(Request *request, [[maybe_unused]] GError **error) {
    const Config *config = request->service->config;
    return reply_json(request, json_pack("{ss ss ss si si so}", "name", "oncostage", "version",
                                         ONCOSTAGE_VERSION, "kernel", config->kernel, "workers",
                                         config->workers, "threads", config->threads, "limits",
                                         config_limits(config)));
}

static bool list_methods(Request *request, [[maybe_unused]] GError **error) {
    Page page = page_of(request->query);
    json_t *items = json_array();
    size_t total = 0;
    for (; methods[total]; total++)
        if (total >= page.offset && json_array_size(items) < page.limit)
            json_array_append_new(items, describe_method(methods[total]));
    return reply_json(request, page_document(items, total, page));
}

static bool get_method(Request *request, GError **error) {
    const Method *method = method_find(request->path[0]);
    if (!method)
        return fail(error, ERROR_NOT_FOUND,
                    "There is no method \"%.80s\". GET /v1/methods lists them.", request->path[0]);
    return reply_json(request, describe_method(method));
}

static bool get_openapi(Request *request, [[maybe_unused]] GError **error) {
    return reply_json(request, openapi_document());
}

static bool get_metrics(Request *request, GError **error) {
    char *text = metrics_text(request->metrics, request->service, error);
    return text && reply_text(request, "text/plain; version=0.0.4; charset=utf-8", text);
}

const Route service_routes[] = {
    {"GET", "/healthz", get_health, "Whether the service is up", .is_public = true,
     .reply = "{'status':'string'}"},
    {"GET", "/metrics", get_metrics, "Counts and times, for Prometheus",
     .media = NAMES("text/plain")},
    {"GET", "/v1/service-info", get_service_info, "The version, the kernel and the limits",
     .reply = "{'name':'string','version':'string','kernel':'string','workers':'integer',"
              "'threads':'integer','limits':{'*':'integer'}}"},
    {"GET", "/v1/openapi.json", get_openapi, "This description of the API", .reply = "'object'"},
    {"GET", "/v1/methods", list_methods, "The methods, with their parameters and tables",
     GROUPS(page_parameters), .reply = PAGE_OF("'Method'")},
    {"GET", "/v1/methods/{name}", get_method, "One method", .reply = "'Method'"},
    {},
};
