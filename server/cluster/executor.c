#include "server/cluster/work.h"

#include "server/folders.h"
#include "server/store/jobs.h"

static bool complete(Executor *executor, Ledger *ledger, PassKind pass, Task task, GError **error) {
    Work *work = (Work *)executor;
    bool splits = work->settings->shards && ledger_seconds(ledger) >= work->settings->local_seconds;
    return (splits ? complete_in_shards : complete_with_checkpoints)(work, ledger, pass, task,
                                                                     error);
}

Executor *executor_new(Store *store, const Config *config, const char *job) {
    if (!config->cluster.root)
        return nullptr;
    Work *work = g_new(Work, 1);
    *work = (Work){{complete},
                   store,
                   &config->cluster,
                   g_strdup(job),
                   g_build_filename(config->cluster.root, job, nullptr)};
    return &work->executor;
}

void executor_free(Executor *executor) {
    Work *work = (Work *)executor;
    batch_clear(&work->batch);
    g_free(work->job);
    g_free(work->folder);
    g_free(work);
}

static bool is_over(Store *store, const char *id) {
    g_autoptr(GError) error = nullptr;
    g_autoptr(json_t) job = jobs_get(store, id, &error);
    return job ? member(job, "finished_at") != nullptr : error->code == ERROR_NOT_FOUND;
}

static void cancel_tasks(const char *root, const char *job) {
    for (const char *const *name = NAMES(PARTNERS_BATCH, SEARCH_BATCH); *name; name++) {
        g_autofree char *batch = g_build_filename(root, job, *name, nullptr);
        slurm_cancel(batch);
    }
}

void executor_sweep(Store *store, const Config *config) {
    const char *root = config->cluster.root;
    g_autoptr(GDir) jobs = g_dir_open(root, 0, nullptr);
    for (const char *id; jobs && (id = g_dir_read_name(jobs));) {
        if (!is_over(store, id))
            continue;
        cancel_tasks(root, id);
        g_autofree char *folder = g_build_filename(root, id, nullptr);
        folder_remove(folder);
    }
}

void executor_cancel_all(const Config *config) {
    g_autoptr(GDir) jobs = g_dir_open(config->cluster.root, 0, nullptr);
    for (const char *id; jobs && (id = g_dir_read_name(jobs));)
        cancel_tasks(config->cluster.root, id);
}
