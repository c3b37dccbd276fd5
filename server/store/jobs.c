#include "server/store/jobs.h"

#include "server/store/parts.h"
#include "server/version.h"

#define NOW "strftime('%Y-%m-%dT%H:%M:%fZ')"

#define FAIL_RUNNING                                                                               \
    "UPDATE jobs SET status = 'failed', error = ?, finished_at = " NOW " WHERE status = 'running'"
#define REQUEUE_RUNNING                                                                            \
    "UPDATE jobs SET status = 'queued', started_at = NULL WHERE status = 'running'"

#define SELECT_JOBS                                                                                \
    "SELECT id AS \"id:id\", dataset AS \"dataset:id\", method, status, NULL AS progress,"         \
    " parameters AS \"parameters:json\", stages AS \"stages:json\", summary AS \"summary:json\","  \
    " notes AS \"notes:json\", error, version, created_at, started_at, finished_at FROM jobs"

char *jobs_add(Store *store, const NewJob *job, size_t queue_limit, GError **error) {
    g_autoptr(Transaction) transaction = transaction_begin(store, WRITE);
    size_t waiting = query_one_integer(
        query_prepare(transaction, "SELECT count(*) FROM jobs WHERE status = 'queued'"));
    if (waiting >= queue_limit)
        fail(transaction_error(transaction), ERROR_BUSY,
             "The queue is full: %zu jobs are waiting (--max-queue). Try again when some have run.",
             waiting);
    g_autofree char *id = query_one_text(query_new(
        transaction,
        "INSERT INTO jobs (dataset, sheet, method, parameters, stages, notes, version,"
        " estimated_seconds, estimated_bytes) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
        sql_id(job->dataset), sql_id(job->sheet), sql_text(job->method), sql_json(job->parameters),
        sql_json(job->stages), sql_json(job->notes), sql_text(ONCOSTAGE_VERSION),
        sql_real(job->estimate.seconds), sql_real(job->estimate.bytes)));
    insert_key(transaction, job->key, "job", id);
    return transaction_end(transaction, error) ? g_steal_pointer(&id) : nullptr;
}

static json_t *select_job(Transaction *transaction, const char *id) {
    json_t *job = query_one_object(query_new(transaction, SELECT_JOBS " WHERE id = ?", sql_id(id)));
    if (!job)
        fail_missing(transaction, "job", id, "/v1/jobs");
    return job;
}

json_t *jobs_get(Store *store, const char *id, GError **error) {
    g_autoptr(Transaction) transaction = transaction_begin(store, READ);
    return transaction_yield(transaction, select_job(transaction, id), error);
}

json_t *jobs_get_succeeded(Store *store, const char *id, GError **error) {
    g_autoptr(Transaction) transaction = transaction_begin(store, READ);
    require_results(transaction, id);
    return transaction_yield(transaction, select_job(transaction, id), error);
}

#define JOB_FILTER " WHERE dataset = coalesce(?, dataset) AND status = coalesce(?, status)"

json_t *jobs_list(Store *store, const char *dataset, const char *status, Page page,
                  GError **error) {
    g_autoptr(Transaction) transaction = transaction_begin(store, READ);
    json_t *items = query_objects(query_new(
        transaction, SELECT_JOBS JOB_FILTER " ORDER BY id DESC LIMIT ? OFFSET ?", sql_id(dataset),
        sql_text(status), sql_integer(page.limit), sql_integer(page.offset)));
    size_t total = query_one_integer(query_new(transaction, "SELECT count(*) FROM jobs" JOB_FILTER,
                                               sql_id(dataset), sql_text(status)));
    return transaction_yield(transaction, page_document(items, total, page), error);
}

bool jobs_cancel(Store *store, const char *id, GError **error) {
    g_autoptr(Transaction) transaction = transaction_begin(store, WRITE);
    sql_run(transaction,
            "UPDATE jobs SET status = 'cancelled', finished_at = " NOW
            " WHERE id = ? AND status IN ('queued', 'running')",
            sql_id(id));
    g_autoptr(json_t) job = select_job(transaction, id);
    if (job && g_strcmp0(member_text(job, "status"), "cancelled") != 0)
        return fail(error, ERROR_CONFLICT, "Job %s has already %s. DELETE /v1/jobs/%s removes it.",
                    id, member_text(job, "status"), id);
    return transaction_end(transaction, error);
}

bool jobs_delete(Store *store, const char *id, GError **error) {
    g_autoptr(Transaction) transaction = transaction_begin(store, WRITE);
    if (!sql_run(transaction, "DELETE FROM jobs WHERE id = ?", sql_id(id)))
        fail_missing(transaction, "job", id, "/v1/jobs");
    return end_deletion(store, transaction, error);
}

static GArray *select_waiting(Transaction *transaction) {
    GArray *jobs = g_array_new(FALSE, FALSE, sizeof(WaitingJob));
    g_autoptr(Query) query =
        query_prepare(transaction, "SELECT id, estimated_seconds, estimated_bytes, crashes"
                                   " FROM jobs WHERE status = 'queued' ORDER BY id");
    while (query_next(query)) {
        WaitingJob job = {.estimate = {query_real(query, 1), query_real(query, 2)},
                          .crashes = (int)query_integer(query, 3)};
        g_strlcpy(job.id, query_text(query, 0), sizeof job.id);
        g_array_append_val(jobs, job);
    }
    return jobs;
}

GArray *jobs_waiting(Store *store, GError **error) {
    g_autoptr(Transaction) transaction = transaction_begin(store, READ);
    g_autoptr(GArray) jobs = select_waiting(transaction);
    return transaction_end(transaction, error) ? g_steal_pointer(&jobs) : nullptr;
}

bool jobs_start(Store *store, const char *id, GError **error) {
    /* If a power cut loses this, the job is simply still queued. */
    g_autoptr(Transaction) transaction = transaction_begin(store, WRITE_BATCH);
    bool started = sql_run(transaction,
                           "UPDATE jobs SET status = 'running', version = ?, started_at = " NOW
                           " WHERE id = ? AND status = 'queued'",
                           sql_text(ONCOSTAGE_VERSION), sql_id(id));
    return transaction_end(transaction, error) && started;
}

bool jobs_is_abandoned(Store *store, const char *id) {
    g_autoptr(Transaction) transaction = transaction_begin(store, READ);
    bool wanted = query_one_integer(
        query_new(transaction, "SELECT status != 'cancelled' FROM jobs WHERE id = ?", sql_id(id)));
    return transaction_end(transaction, nullptr) && !wanted;
}

void jobs_note_progress(Store *store, const char *id) {
    g_autoptr(Transaction) transaction = transaction_begin(store, WRITE_BATCH);
    sql_run(transaction, "UPDATE jobs SET crashes = 0 WHERE id = ? AND crashes > 0", sql_id(id));
    transaction_end(transaction, nullptr);
}

static void discard_rows(Transaction *transaction, const char *storage, const char *id) {
    g_autofree char *sql = g_strdup_printf(
        "DELETE FROM %s WHERE job IN (SELECT id FROM jobs WHERE %s AND status != 'succeeded')",
        storage, id ? "id = ?" : "? IS NULL");
    sql_run(transaction, sql, sql_id(id));
}

/* Of the job `id`, or of all jobs when it is nullptr, unless they have succeeded. */
static void discard_results(Transaction *transaction, const char *id) {
    discard_rows(transaction, "result_keys", id);
    discard_rows(transaction, "result_texts", id);
    for (const Method *const *method = methods; *method; method++) {
        const ResultTable *table;
        for (size_t t = 0; (table = method_table_at(*method, t)); t++)
            discard_rows(transaction, table->storage, id);
    }
}

bool jobs_succeed(Store *store, const char *id, const json_t *summary, const json_t *notes,
                  GError **error) {
    g_autoptr(Transaction) transaction = transaction_begin(store, WRITE);
    if (!sql_run(transaction,
                 "UPDATE jobs SET status = 'succeeded', summary = ?, notes = ?, finished_at = " NOW
                 " WHERE id = ? AND status = 'running'",
                 sql_json(summary), sql_json(notes), sql_id(id)))
        fail(transaction_error(transaction), ERROR_CANCELLED, "The job was cancelled.");
    return transaction_end(transaction, error);
}

bool jobs_fail(Store *store, const char *id, const char *message, GError **error) {
    g_autoptr(Transaction) transaction = transaction_begin(store, WRITE);
    discard_results(transaction, id);
    sql_run(transaction, FAIL_RUNNING " AND id = ?", sql_text(message), sql_id(id));
    if (transaction_end(transaction, error))
        return true;
    /* On a full disk, this makes room for the next attempt. */
    store_purge(store);
    return false;
}

bool jobs_requeue(Store *store, const char *id, GError **error) {
    g_autoptr(Transaction) transaction = transaction_begin(store, WRITE);
    discard_results(transaction, id);
    sql_run(transaction, REQUEUE_RUNNING " AND id = ?", sql_id(id));
    return transaction_end(transaction, error);
}

bool jobs_recover(Store *store, GError **error) {
    g_autoptr(Transaction) transaction = transaction_begin(store, WRITE);
    discard_results(transaction, nullptr);
    sql_script(transaction, "UPDATE jobs SET crashes = crashes + 1 WHERE status = 'running'");
    sql_run(transaction, FAIL_RUNNING " AND crashes >= ?",
            sql_text("The daemon died three times while this job ran, so it was not started again. "
                     "It may need more memory than the machine has: try fewer genes or samples."),
            sql_integer(MOST_CRASHES));
    sql_script(transaction, REQUEUE_RUNNING);
    return transaction_end(transaction, error);
}
