/* The table of jobs, which is also the queue. */
#pragma once

#include "server/json.h"
#include "server/methods/method.h"
#include "server/store/keys.h"

#define JOB_STATUSES NAMES("queued", "running", "succeeded", "failed", "cancelled")

typedef struct {
    const char *dataset, *sheet, *method;
    const json_t *parameters, *stages, *notes;
    Estimate estimate;
    const RequestKey *key; /* or nullptr */
} NewJob;

/* Returns the new id, which the caller frees. ERROR_BUSY when `queue_limit` jobs wait. */
char *jobs_add(Store *store, const NewJob *job, size_t queue_limit, GError **error);

/* The API's document, with null for `progress`. */
json_t *jobs_get(Store *store, const char *id, GError **error);
/* The same, but fails with ERROR_CONFLICT unless it has succeeded. */
json_t *jobs_get_succeeded(Store *store, const char *id, GError **error);
/* `dataset` and `status` may be nullptr. */
json_t *jobs_list(Store *store, const char *dataset, const char *status, Page page, GError **error);

/* Fails with ERROR_CONFLICT for a job that has succeeded or failed. */
bool jobs_cancel(Store *store, const char *id, GError **error);
bool jobs_delete(Store *store, const char *id, GError **error);

/* The queue's side. */

enum { MOST_CRASHES = 3 };

typedef struct {
    char id[24];
    Estimate estimate;
    int crashes;
} WaitingJob;

/* An array of WaitingJob, oldest first. */
GArray *jobs_waiting(Store *store, GError **error);
/* False also when the job no longer waits, and then without an error. */
bool jobs_start(Store *store, const char *id, GError **error);
/* Whether it was cancelled or deleted. */
bool jobs_is_abandoned(Store *store, const char *id);

/* A job that has saved some of its work is not what kills the daemon: its crashes are forgotten. */
void jobs_note_progress(Store *store, const char *id);

/* These end a running job, and leave any other as it is. Success makes its results visible; every
 * other end removes them. A job that is no longer running cannot succeed: ERROR_CANCELLED. */
bool jobs_succeed(Store *store, const char *id, const json_t *summary, const json_t *notes,
                  GError **error);
bool jobs_fail(Store *store, const char *id, const char *message, GError **error);
bool jobs_requeue(Store *store, const char *id, GError **error);

/* After a start: queues again the jobs that were running, or fails those that have now been running
 * at MOST_CRASHES deaths of the daemon. */
bool jobs_recover(Store *store, GError **error);
