/* The store says which jobs wait and which are still wanted; memory holds only what the workers are
 * doing now. So a cancellation or a deletion is one transaction, followed by queue_refresh. */
#include "server/jobs/queue.h"

#include <malloc.h>
#include <string.h>

#include "server/cluster/executor.h"
#include "server/jobs/execute.h"
#include "server/jobs/schedule.h"
#include "server/log.h"
#include "server/monitor.h"
#include "server/store/jobs.h"

static const double RETRY_SECONDS = 1;

typedef struct {
    Queue *queue;
    pthread_t thread;
    /* These change under both locks, so either is enough to read them. */
    Control *control; /* nullptr while idle */
    WaitingJob job;
    int64_t started;
} Worker;

struct Queue {
    Store *store;
    const Config *config;
    Worker *workers; /* config->workers of them */

    pthread_mutex_t assigning; /* taken first; held while the store is asked or told who runs */
    Monitor monitor;           /* never held for long */
    uint64_t changes;
    bool stopping;
};

static void announce(Queue *queue) {
    monitor_enter(&queue->monitor);
    queue->changes++;
    monitor_leave_changed(&queue->monitor);
}

/* False once the queue is stopping. */
static bool note_changes(Queue *queue, uint64_t *seen) {
    monitor_enter(&queue->monitor);
    *seen = queue->changes;
    bool running = !queue->stopping;
    monitor_leave(&queue->monitor);
    return running;
}

static void await_change(Queue *queue, uint64_t seen, int64_t deadline) {
    monitor_enter(&queue->monitor);
    while (queue->changes == seen && monitor_wait(&queue->monitor, deadline)) {
    }
    monitor_leave(&queue->monitor);
}

/* Gives the worker a job, or none, and divides the cores anew. */
static void assign(Worker *worker, const WaitingJob *job) {
    Queue *queue = worker->queue;
    int threads = queue->config->threads, running = 0;
    monitor_enter(&queue->monitor);
    g_clear_pointer(&worker->control, control_free);
    if (job) {
        worker->job = *job;
        worker->started = g_get_monotonic_time();
        worker->control = control_new(threads);
        if (queue->stopping)
            control_cancel(worker->control);
    }
    for (int w = 0; w < queue->config->workers; w++)
        running += queue->workers[w].control != nullptr;
    for (int w = 0; w < queue->config->workers; w++)
        if (queue->workers[w].control)
            control_set_share(queue->workers[w].control, (threads + running - 1) / running);
    monitor_leave(&queue->monitor);
}

static bool take_job(Worker *worker, GError **error) {
    Queue *queue = worker->queue;
    pthread_mutex_lock(&queue->assigning);
    Schedule schedule = {queue->config};
    for (int w = 0; w < queue->config->workers; w++)
        if (queue->workers[w].control)
            schedule_add_running(&schedule, &queue->workers[w].job);
    g_autoptr(GArray) waiting = jobs_waiting(queue->store, error);
    for (size_t i = 0; waiting && i < waiting->len && !worker->control && !*error; i++) {
        const WaitingJob *job = &g_array_index(waiting, WaitingJob, i);
        if (schedule_admits(&schedule, job) && jobs_start(queue->store, job->id, error))
            assign(worker, job);
    }
    pthread_mutex_unlock(&queue->assigning);
    return worker->control;
}

/* Keeps trying, since the failure to record may be a full disk that someone is clearing. */
static void record_failure(Queue *queue, const char *id, const GError *failure) {
    uint64_t seen;
    while (note_changes(queue, &seen)) {
        if (jobs_fail(queue->store, id, failure->message, nullptr))
            return;
        await_change(queue, seen, deadline_in(RETRY_SECONDS));
    }
    jobs_requeue(queue->store, id, nullptr);
}

static void run_job(Worker *worker) {
    Queue *queue = worker->queue;
    const char *id = worker->job.id;
    log_event("job_started", "{ss}", "job", id);
    g_autoptr(GError) error = nullptr;
    /* The limit may have been lowered since the job was queued. */
    if (!schedule_check_memory(queue->config, worker->job.estimate.bytes, &error) ||
        !job_execute(queue->store, queue->config, id, task_whole(worker->control), &error))
        record_failure(queue, id, error);
    const char *outcome = !error                           ? "succeeded"
                          : error->code == ERROR_CANCELLED ? "stopped"
                                                           : "failed";
    log_event("job_ended", "{ss ss sf ss*}", "job", id, "outcome", outcome, "seconds",
              (double)(g_get_monotonic_time() - worker->started) / G_USEC_PER_SEC, "fault",
              loggable_fault(error));
    pthread_mutex_lock(&queue->assigning);
    assign(worker, nullptr);
    pthread_mutex_unlock(&queue->assigning);
    announce(queue);
    malloc_trim(0);
}

static void *work(void *argument) {
    Worker *worker = argument;
    for (uint64_t seen; note_changes(worker->queue, &seen);) {
        executor_sweep(worker->queue->store, worker->queue->config);
        g_autoptr(GError) error = nullptr;
        if (take_job(worker, &error))
            run_job(worker);
        else
            await_change(worker->queue, seen, error ? deadline_in(RETRY_SECONDS) : NEVER);
    }
    return nullptr;
}

Queue *queue_start(Store *store, const Config *config, GError **error) {
    if (!jobs_recover(store, error))
        return nullptr;
    Queue *queue = g_new(Queue, 1);
    *queue = (Queue){store, config, g_new0(Worker, config->workers), PTHREAD_MUTEX_INITIALIZER,
                     MONITOR_INITIALIZER};
    for (int w = 0; w < queue->config->workers; w++) {
        queue->workers[w].queue = queue;
        if (pthread_create(&queue->workers[w].thread, nullptr, work, &queue->workers[w]) != 0)
            g_error("cannot start a worker thread");
    }
    return queue;
}

void queue_stop(Queue *queue) {
    monitor_enter(&queue->monitor);
    queue->stopping = true;
    for (int w = 0; w < queue->config->workers; w++)
        if (queue->workers[w].control)
            control_cancel(queue->workers[w].control);
    monitor_leave(&queue->monitor);
    announce(queue);
}

void queue_free(Queue *queue) {
    for (int w = 0; w < queue->config->workers; w++)
        pthread_join(queue->workers[w].thread, nullptr);
    g_free(queue->workers);
    g_free(queue);
}

void queue_refresh(Queue *queue) {
    pthread_mutex_lock(&queue->assigning);
    for (int w = 0; w < queue->config->workers; w++) {
        Worker *worker = &queue->workers[w];
        if (worker->control && jobs_is_abandoned(queue->store, worker->job.id))
            control_cancel(worker->control);
    }
    pthread_mutex_unlock(&queue->assigning);
    announce(queue);
}

static double seconds_left(const Worker *worker) {
    double expected = worker->job.estimate.seconds / worker->queue->config->threads;
    return round(10 * control_seconds_left(worker->control, expected)) / 10;
}

static bool has_status(const json_t *job, const char *status) {
    return strcmp(member_text(job, "status"), status) == 0;
}

void queue_add_progress(Queue *queue, json_t *job) {
    bool done = has_status(job, "succeeded"), running = has_status(job, "running");
    const char *phase = done ? "done" : member_text(job, "status");
    double fraction = done, eta = done ? 0 : NAN;
    monitor_enter(&queue->monitor);
    for (int w = 0; running && w < queue->config->workers; w++) {
        const Worker *worker = &queue->workers[w];
        if (worker->control && strcmp(worker->job.id, member_text(job, "id")) == 0) {
            phase = control_phase(worker->control);
            fraction = floor(1e4 * control_fraction(worker->control)) / 1e4;
            eta = seconds_left(worker);
        }
    }
    monitor_leave(&queue->monitor);
    json_object_set_new(job, "progress",
                        json_pack("{ss sf so}", "phase", phase, "fraction", fraction, "eta_seconds",
                                  json_from_number(eta)));
}

json_t *queue_job(Queue *queue, const char *id, double wait_seconds, GError **error) {
    int64_t deadline = deadline_in(wait_seconds);
    for (;;) {
        uint64_t seen;
        bool may_wait = note_changes(queue, &seen) && g_get_monotonic_time() < deadline;
        g_autoptr(json_t) job = jobs_get(queue->store, id, error);
        if (!job)
            return nullptr;
        if (!may_wait || member(job, "finished_at")) {
            queue_add_progress(queue, job);
            return g_steal_pointer(&job);
        }
        await_change(queue, seen, deadline);
    }
}
