#include "server/store/jobs.h"
#include "server/figures/tested.h"
#include "server/http/routes.h"
#include "server/jobs/submit.h"

static bool post_job(Request *request, GError **error) {
    const Service *service = request->service;
    const char *dataset = member_text(request->fields, "dataset");
    const char *method = member_text(request->fields, "method");
    const json_t *parameters = member(request->fields, "parameters");
    if (member_flag(request->query, "dry_run"))
        return reply_json(request, job_dry_run(service, dataset, method, parameters, error));
    g_autofree char *id = job_submit(service, dataset, method, parameters, error);
    return id && reply_created(request, MHD_HTTP_ACCEPTED, "/v1/jobs",
                               queue_job(service->queue, id, 0, error));
}

static bool list_jobs(Request *request, GError **error) {
    const json_t *query = request->query;
    json_t *list = jobs_list(request->service->store, member_text(query, "dataset"),
                             member_text(query, "status"), page_of(query), error);
    const json_t *items = member(list, "items");
    for (size_t i = 0; i < json_array_size(items); i++)
        queue_add_progress(request->service->queue, json_array_get(items, i));
    return reply_json(request, list);
}

static bool get_job(Request *request, GError **error) {
    return reply_json(request, queue_job(request->service->queue, request->path[0],
                                         member_number(request->query, "wait"), error));
}

static bool cancel_job(Request *request, GError **error) {
    if (!jobs_cancel(request->service->store, request->path[0], error))
        return false;
    queue_refresh(request->service->queue);
    return get_job(request, error);
}

static bool delete_job(Request *request, GError **error) {
    if (!jobs_delete(request->service->store, request->path[0], error))
        return false;
    tested_forget();
    queue_refresh(request->service->queue);
    return reply_empty(request);
}

static const Parameter job_fields[] = {
    {"dataset", PARAMETER_TEXT, "The id of a data set.", .required = true},
    {"method", PARAMETER_TEXT, "One of the names that /v1/methods lists.", .required = true},
    {"parameters", PARAMETER_OBJECT, "The method's parameters."},
    {},
};

static const Parameter submit_parameters[] = {
    {"dry_run", PARAMETER_BOOLEAN, "Only check the job, and estimate its time and memory.",
     "false"},
    {},
};

static const Parameter list_parameters[] = {
    {"dataset", PARAMETER_TEXT, "Only the jobs of this data set."},
    {"status", PARAMETER_CHOICE, "Only the jobs with this status.", .choices = JOB_STATUSES},
    {},
};

static const Parameter wait_parameters[] = {
    {"wait", PARAMETER_NUMBER, "Wait up to this many seconds for the job to end.", "0", 0, 60},
    {},
};

const Route job_routes[] = {
    {"POST", "/v1/jobs", post_job, "Queue a job", GROUPS(submit_parameters), GROUPS(job_fields),
     .status = 202, .reply = "'Job'",
     .dry_reply = "{'dataset':'string','method':'string','parameters':'object',"
                  "'stages':['StageSize'],'notes':['string'],"
                  "'estimate':{'seconds':'number','memory_bytes':'integer'}}"},
    {"GET", "/v1/jobs", list_jobs, "The jobs, newest first",
     GROUPS(page_parameters, list_parameters), .reply = PAGE_OF("'Job'")},
    {"GET", "/v1/jobs/{id}", get_job, "One job", GROUPS(wait_parameters), .reply = "'Job'"},
    {"DELETE", "/v1/jobs/{id}", delete_job, "Delete a job, stopping it if it runs", .status = 204},
    {"POST", "/v1/jobs/{id}/cancel", cancel_job, "Cancel a job", .reply = "'Job'"},
    {},
};
