#include "tests/support/results.h"

json_t *job_page(TestService *service, const json_t *job, const char *query) {
    return assert_status(api_get(service, "/v1/jobs/%s/%s", text_at(job, "id"), query), 200);
}

json_t *job_rows(TestService *service, const json_t *job, const char *query) {
    return json_at(job_page(service, job, query), "items");
}

Reply try_job(TestService *service, const char *dataset, const char *method,
              const char *parameters) {
    return api_post(service, "/v1/jobs", "{'dataset': '%s', 'method': '%s', 'parameters': %s}",
                    dataset, method, parameters);
}

const char *job_status(TestService *service, const char *job) {
    return text_at(api_get(service, "/v1/jobs/%s", job).json, "status");
}

bool job_has_status(TestService *service, const char *job, const char *status) {
    return strcmp(job_status(service, job), status) == 0;
}

size_t list_total(TestService *service, const char *path) {
    return (size_t)number_at(api_get(service, "%s", path).json, "total");
}

const char *upload_gene_sets(TestService *service, const char *field) {
    Reply reply = api_call(service, (Call){"POST", "/v1/gene-sets", .form = LIST(field)});
    return text_at(assert_status(reply, 201), "id");
}
