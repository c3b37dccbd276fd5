#include "server/figures/tested.h"

#include <pthread.h>
#include <string.h>

#include "core/figures/pairs.h"
#include "server/methods/pairs.h"
#include "server/methods/run_state.h"
#include "server/store/jobs.h"

/* The newest is kept whatever its size. */
enum { MOST_KEPT = 4, MOST_KEPT_CELLS = 8000000 };

/* Held while a matrix is prepared too: a page's requests then share that work, and its memory. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static GQueue kept = G_QUEUE_INIT; /* of Tested, the last used first */

static void tested_clear(void *memory) {
    Tested *tested = memory;
    labelling_free(tested->labelling);
    pair_data_free(tested->pairs);
    g_free(tested->unit);
    g_hash_table_unref(tested->rows);
    matrix_free(tested->matrix);
    run_free(tested->job);
}

void tested_close(Tested *tested) {
    if (tested)
        g_atomic_rc_box_release_full(tested, tested_clear);
}

static bool prepare_pairs(Tested *tested, Preparation *options, Task task, GError **error) {
    const Run *job = tested->job;
    if (!prepare_for_pairs(tested->matrix, job->design, options, task, nullptr, error))
        return false;
    tested->pairs =
        pair_data_new(tested->matrix, job->design, pair_correlation(job), nullptr, task, error);
    tested->labelling = tested->pairs ? labelling_observed(tested->pairs, task, error) : nullptr;
    remove_covariates(tested->matrix, job->design);
    return tested->labelling;
}

static bool prepare_values(Tested *tested, Preparation *options, Task task, GError **error) {
    const Run *job = tested->job;
    if (method_table(job->method, "pairs"))
        return prepare_pairs(tested, options, task, error);
    if (member(job->parameters, "uniformize"))
        options->normalize = run_flag(job, "uniformize") ? NORMALIZE_UNIFORM : NORMALIZE_NONE;
    return prepare_normalized(tested->matrix, job->design, options, task, nullptr, error);
}

static Tested *tested_new(const Service *service, const char *id, GError **error) {
    static const char *const units[] = {
        [NORMALIZE_NONE] = "Value as uploaded",
        [NORMALIZE_LOG_CPM] = "log2(1 + parts per million)",
        [NORMALIZE_MEDIAN] = "Value scaled to a common median",
        [NORMALIZE_UNIFORM] = "Quantile within the sample",
    };
    g_autoptr(Tested) tested = g_atomic_rc_box_new0(Tested);
    tested->rows = g_hash_table_new(g_str_hash, g_str_equal);
    Run *job = tested->job = run_open(service->store, service->config, id, error);
    if (!job)
        return nullptr;
    if (!job->design) {
        fail(error, ERROR_NOT_FOUND, "A %s job tests no values by stage, so it has no such figure.",
             job->method->name);
        return nullptr;
    }
    /* The matrix, and what a pair method makes of it. */
    double bytes = 3.0 * job->gene_count * job->design->sample_count * sizeof(double);
    g_autoptr(Reservation) room = budget_reserve(service->budget, bytes, error);
    g_autoptr(Control) control = control_new(service->config->threads);
    Preparation options = run_preparation(job);
    job->task = task_whole(control);
    bool prepared = room && (tested->matrix = run_matrix(job, error)) &&
                    prepare_values(tested, &options, job->task, error);
    job->task = (Task){};
    if (!prepared)
        return nullptr;
    bool adjusted =
        tested->pairs && tested->pairs->pool.design->sample_count < job->design->sample_count;
    tested->unit = g_strconcat(units[options.normalize],
                               adjusted ? ", less the covariates' fit" : "", nullptr);
    for (size_t row = 0; row < tested->matrix->gene_count; row++) {
        Gene *gene = &tested->matrix->genes[row];
        g_hash_table_insert(tested->rows, (void *)gene->name, gene);
    }
    return g_steal_pointer(&tested);
}

static int compare_job(const void *tested, const void *id) {
    return strcmp(((const Tested *)tested)->job->state->job, id);
}

static size_t kept_cells(void) {
    size_t cells = 0;
    for (const GList *link = kept.head; link; link = link->next) {
        const Matrix *matrix = ((const Tested *)link->data)->matrix;
        cells += matrix->gene_count * matrix->sample_count;
    }
    return cells;
}

static Tested *find_or_prepare(const Service *service, const char *id, GError **error) {
    const GList *link = g_queue_find_custom(&kept, id, compare_job);
    Tested *tested = link ? link->data : tested_new(service, id, error);
    if (!tested)
        return nullptr;
    g_queue_remove(&kept, tested);
    g_queue_push_head(&kept, tested);
    while (kept.length > MOST_KEPT || (kept.length > 1 && kept_cells() > MOST_KEPT_CELLS))
        tested_close(g_queue_pop_tail(&kept));
    return g_atomic_rc_box_acquire(tested);
}

bool figure_suits(const Method *method, const Method *wanted, GError **error) {
    return method == wanted ||
           fail(error, ERROR_NOT_FOUND, "Only a %s job has this figure, and this is a %s job.",
                wanted->name, method->name);
}

Tested *tested_open(const Service *service, const char *job, const Method *method, GError **error) {
    g_autoptr(json_t) document = jobs_get_succeeded(service->store, job, error);
    if (!document ||
        (method && !figure_suits(method_find(member_text(document, "method")), method, error)))
        return nullptr;
    pthread_mutex_lock(&lock);
    Tested *tested = find_or_prepare(service, member_text(document, "id"), error);
    pthread_mutex_unlock(&lock);
    return tested;
}

void tested_forget(void) {
    pthread_mutex_lock(&lock);
    g_queue_clear_full(&kept, (GDestroyNotify)tested_close);
    pthread_mutex_unlock(&lock);
}

static bool has_key(const char *name, const char *key) {
    g_autofree char *own = name ? gene_key(name) : nullptr;
    return g_strcmp0(own, key) == 0;
}

const Gene *tested_gene(const Tested *tested, const char *name, GError **error) {
    const Gene *named = g_hash_table_lookup(tested->rows, name);
    if (named)
        return named;
    g_autofree char *key = gene_key(name);
    for (size_t row = 0; row < tested->matrix->gene_count; row++) {
        const Gene *gene = &tested->matrix->genes[row];
        if (has_key(gene->id, key) || has_key(gene->symbol, key))
            return gene;
    }
    fail(error, ERROR_NOT_FOUND,
         "This job tested no gene with the id or symbol \"%.80s\". Its table `excluded` lists the "
         "genes that it left out.",
         name);
    return nullptr;
}
