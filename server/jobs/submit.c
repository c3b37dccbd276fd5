#include "server/jobs/submit.h"

#include <string.h>

#include "core/base/text.h"
#include "server/jobs/schedule.h"
#include "server/methods/parameters.h"
#include "server/methods/run_state.h"
#include "server/methods/stages.h"
#include "server/store/collections.h"
#include "server/store/jobs.h"

static bool check_earlier_job(const Run *run, const Parameter *parameter, const char *id,
                              GError **error) {
    g_autoptr(json_t) job = jobs_get_succeeded(run->state->store, id, error);
    if (!job)
        return false;
    const char *method = member_text(job, "method"), *dataset = member_text(job, "dataset");
    if (parameter->choices && !g_strv_contains(parameter->choices, method)) {
        size_t count = g_strv_length((char **)parameter->choices);
        g_autofree char *list = text_list(parameter->choices, count, count);
        return fail(error, ERROR_INVALID, "Job %s ran %s, and %s builds on one of %s.", id, method,
                    run->method->name, list);
    }
    if (!parameter->any_dataset && strcmp(dataset, run->dataset) != 0)
        return fail(error, ERROR_INVALID,
                    "Job %s belongs to data set %s. Choose a job of data set %s.", id, dataset,
                    run->dataset);
    return true;
}

static bool check_reference(const Run *run, const Parameter *parameter, const char *name,
                            GError **error) {
    if (parameter->type == PARAMETER_JOB || parameter->type == PARAMETER_JOBS)
        return check_earlier_job(run, parameter, name, error);
    if (parameter->type == PARAMETER_COLUMN || parameter->type == PARAMETER_COLUMNS)
        return sheet_require(run->sheet, name, parameter->name, error);
    if (parameter->type != PARAMETER_GENE_SETS)
        return true;
    g_autoptr(json_t) collection = collections_get(run->state->store, name, error);
    return collection;
}

/* Whatever the request's body names wrongly makes it unusable; its path was found. */
static bool blame_reference(GError **error, const char *field) {
    if (error && (*error)->code == ERROR_NOT_FOUND)
        (*error)->code = ERROR_INVALID;
    return blame_field(error, field);
}

static bool check_references(const Run *run, GError **error) {
    const char *name;
    json_t *value;
    json_object_foreach (run->parameters, name, value) {
        const Parameter *parameter = parameter_find(run->method->parameters, name);
        for (size_t i = 0; item_of(value, i); i++) {
            const char *text = json_string_value(item_of(value, i));
            if (text && !check_reference(run, parameter, text, error))
                return blame_reference(error, name);
        }
    }
    return true;
}

static bool check_shuffles(const Config *config, const json_t *parameters, GError **error) {
    for (const char *const *name = NAMES("permutations", "controls"); *name; name++)
        if (member_number(parameters, *name) > (double)config->permutations)
            return fail_field(error, *name,
                              "%s is %.0f, and this service allows %zu (--max-permutations).",
                              *name, member_number(parameters, *name), config->permutations);
    return true;
}

static Run *plan(const Service *service, const char *dataset, const char *method_name,
                 const json_t *given, Estimate *estimate, GError **error) {
    const Config *config = service->config;
    const Method *method = method_require(method_name, error);
    g_autoptr(json_t) parameters = method ? method_check_parameters(method, given, error) : nullptr;
    if (!parameters || !check_shuffles(config, parameters, error))
        return nullptr;
    g_autoptr(Run) run =
        run_new(service->store, config, method, dataset, g_steal_pointer(&parameters), error);
    if (!run) {
        blame_field(error, error && (*error)->code == ERROR_NOT_FOUND ? "dataset" : nullptr);
        return nullptr;
    }
    /* A plan may load and prepare a small matrix. */
    size_t cells = run_is_small(run) ? run->gene_count * run->sheet->sample_count : 0;
    g_autoptr(Reservation) room =
        budget_reserve(service->budget, 2.0 * cells * sizeof(double), error);
    g_autoptr(Control) control = control_new(config->threads);
    run->task = task_whole(control);
    bool planned = room && check_references(run, error) && method->plan(run, estimate, error);
    run->task = (Task){};
    if (!planned)
        return nullptr;
    return schedule_check_memory(config, estimate->bytes, error) ? g_steal_pointer(&run) : nullptr;
}

json_t *job_dry_run(const Service *service, const char *dataset, const char *method,
                    const json_t *parameters, GError **error) {
    Estimate estimate = {};
    g_autoptr(Run) run = plan(service, dataset, method, parameters, &estimate, error);
    if (!run)
        return nullptr;
    return json_pack("{ss ss sO so so s{sf sI}}", "dataset", dataset, "method", method,
                     "parameters", run->parameters, "stages", describe_stages(run->design), "notes",
                     json_from_notes(run->report), "estimate", "seconds",
                     ceil(10 * estimate.seconds / service->config->threads) / 10, "memory_bytes",
                     (json_int_t)estimate.bytes);
}

char *job_submit(const Service *service, const char *dataset, const char *method,
                 const json_t *parameters, GError **error) {
    Estimate estimate = {};
    g_autoptr(Run) run = plan(service, dataset, method, parameters, &estimate, error);
    if (!run)
        return nullptr;
    g_autoptr(json_t) stages = describe_stages(run->design);
    g_autoptr(json_t) notes = json_from_notes(run->report);
    NewJob job = {dataset,  run->state->labels.id, method, run->parameters, stages, notes,
                  estimate, service->key};
    char *id = jobs_add(service->store, &job, service->config->queue_length, error);
    if (id && service->queue)
        queue_refresh(service->queue);
    return id;
}
