#include "server/cli/load.h"

#include "core/base/text.h"
#include "server/cli/earlier.h"
#include "server/cli/inputs.h"
#include "server/cli/output.h"
#include "server/options.h"
#include "server/store/datasets.h"

typedef struct {
    const Service *service;
    Command *command;
    Task task;
    json_t *inputs;
} Loading;

static bool names_jobs(const Parameter *parameter) {
    return parameter->type == PARAMETER_JOB || parameter->type == PARAMETER_JOBS;
}

static const json_t *study_of(const json_t *job) {
    return member(member(job, "inputs"), "study");
}

static json_t *read_job(const Command *command, const Parameter *parameter, const char *folder,
                        GError **error) {
    g_autoptr(json_t) job = output_read(folder, error);
    const char *const *wanted = parameter->choices;
    if (!job || !wanted || g_strv_contains(wanted, member_text(job, "method")))
        return g_steal_pointer(&job);
    g_autofree char *list = text_list(wanted, g_strv_length((char **)wanted), G_MAXSIZE);
    fail(error, ERROR_INVALID, "%s holds a job of %s, and %s builds on one of %s.", folder,
         member_text(job, "method"), command->method->name, list);
    return nullptr;
}

/* Without a matrix of its own, a command takes the study of the first job that it names. */
static json_t *record_own_study(const Loading *loading, GError **error) {
    const Command *command = loading->command;
    const char *name;
    json_t *value;
    json_object_foreach (command->parameters, name, value) {
        const Parameter *parameter = parameter_find(command->method->parameters, name);
        const char *folder = json_string_value(item_of(value, 0));
        if (member(command->study, "matrix") || !names_jobs(parameter) || !folder)
            continue;
        g_autoptr(json_t) job = read_job(command, parameter, folder, error);
        if (!job)
            return nullptr;
        json_t *record =
            study_record(loading->service, command->study, study_of(job), loading->task, error);
        if (!record)
            g_prefix_error(error, "Give --matrix and --samples: the job in %s cannot supply them. ",
                           folder);
        return record;
    }
    return study_record(loading->service, command->study, nullptr, loading->task, error);
}

static bool check_same_study(const json_t *record, const json_t *job, const char *folder,
                             GError **error) {
    const char *option = study_difference(record, study_of(job));
    if (!option)
        return true;
    g_autofree char *flag = flag_as_typed(option);
    g_autofree char *before = json_write(member(study_of(job), option));
    return fail(error, ERROR_INVALID,
                "The job in %s belongs to another study: its %s differs, and was %s. Give the "
                "files that it used, or run that job again.",
                folder, flag, member(study_of(job), option) ? before : "not given");
}

/* The id of the data set that holds an earlier job's study. */
static char *dataset_of(const Loading *loading, const Parameter *parameter, const json_t *job,
                        const char *folder, GError **error) {
    const json_t *own = member(loading->inputs, "study");
    if (check_same_study(own, job, folder, parameter->any_dataset ? nullptr : error))
        return g_strdup(member_text(member(loading->inputs, "dataset"), "id"));
    if (!parameter->any_dataset)
        return nullptr;
    g_autoptr(json_t) record = study_record(loading->service, loading->command->other_study,
                                            study_of(job), loading->task, error);
    if (!record) {
        g_prefix_error(error,
                       "The job in %s needs its own study. If that has moved, give --job-matrix, "
                       "--job-samples and --job-genes. ",
                       folder);
        return nullptr;
    }
    return check_same_study(record, job, folder, error)
               ? study_store(loading->service, record, loading->task, error)
               : nullptr;
}

static bool load_job(const Loading *loading, const Parameter *parameter, json_t *item,
                     GError **error) {
    const char *folder = json_string_value(item);
    g_autoptr(json_t) job = read_job(loading->command, parameter, folder, error);
    g_autofree char *dataset = job ? dataset_of(loading, parameter, job, folder, error) : nullptr;
    g_autofree char *id =
        dataset ? earlier_store(loading->service, dataset, folder, job, loading->task, error)
                : nullptr;
    if (!id)
        return false;
    json_array_append_new(member(loading->inputs, "jobs"),
                          json_pack("{ss ss}", "id", id, "folder", folder));
    json_string_set(item, id);
    return true;
}

static bool load_gene_sets(const Loading *loading, json_t *item, GError **error) {
    json_t *record =
        gene_sets_store(loading->service, json_string_value(item), loading->task, error);
    if (!record)
        return false;
    json_object_set_new(loading->inputs, "gene_sets", record);
    json_string_set(item, member_text(record, "id"));
    return true;
}

static bool load_references(const Loading *loading, GError **error) {
    const Command *command = loading->command;
    const char *name;
    json_t *value, *item;
    json_object_foreach (command->parameters, name, value) {
        const Parameter *parameter = parameter_find(command->method->parameters, name);
        for (size_t i = 0; json_is_string(item = item_of(value, i)); i++)
            if ((names_jobs(parameter) && !load_job(loading, parameter, item, error)) ||
                (parameter->type == PARAMETER_GENE_SETS && !load_gene_sets(loading, item, error)))
                return false;
    }
    return true;
}

json_t *load_inputs(const Service *service, Command *command, Task task, GError **error) {
    Loading loading = {service, command, task};
    g_autoptr(json_t) study = record_own_study(&loading, error);
    g_autofree char *id = study ? study_store(service, study, task, error) : nullptr;
    json_t *dataset = id ? datasets_get(service->store, id, error) : nullptr;
    if (!dataset)
        return nullptr;
    g_autoptr(json_t) inputs = loading.inputs =
        json_pack("{sO so s[] sn}", "study", study, "dataset", dataset, "jobs", "gene_sets");
    /* The sheet's columns may be private, and results get passed on. */
    json_object_del(dataset, "columns");
    json_object_del(dataset, "samples");
    return load_references(&loading, error) ? g_steal_pointer(&inputs) : nullptr;
}
