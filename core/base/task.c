#include "core/base/task.h"

#include <pthread.h>
#include <stdatomic.h>

enum { PAUSE_MICROSECONDS = 500 };

struct Control {
    int threads;
    atomic_int share;
    atomic_bool cancelled;
    const char *_Atomic phase;
    _Atomic double fraction, skipped;
    int64_t started;
};

Control *control_new(int threads) {
    Control *control = g_new0(Control, 1);
    control->threads = MAX(threads, 1);
    control->share = control->threads;
    control->phase = "starting";
    control->started = g_get_monotonic_time();
    return control;
}

void control_free(Control *control) {
    g_free(control);
}

void control_cancel(Control *control) {
    control->cancelled = true;
}

void control_set_share(Control *control, int threads) {
    control->share = MAX(threads, 1);
}

const char *control_phase(const Control *control) {
    return control->phase;
}

double control_fraction(const Control *control) {
    return control->fraction;
}

double control_seconds_left(const Control *control, double expected) {
    const double weight = 0.05;
    double elapsed = (double)(g_get_monotonic_time() - control->started) / G_USEC_PER_SEC;
    double fraction = control->fraction, worked = MAX(fraction - control->skipped, 0);
    return (elapsed + weight * expected) / (worked + weight) * (1 - fraction);
}

Task task_whole(Control *control) {
    return (Task){control, 0, 1};
}

static double position(Task task, double fraction) {
    return task.from + fraction * (task.to - task.from);
}

Task task_part(Task task, double from, double to) {
    return (Task){task.control, position(task, from), position(task, to)};
}

Task task_phase(Task task, const char *name, double from, double to) {
    if (task.control)
        task.control->phase = name;
    task_report(task, from);
    return task_part(task, from, to);
}

void task_report(Task task, double fraction) {
    if (!task.control)
        return;
    double reached = position(task, fraction), known = task.control->fraction;
    while (reached > known &&
           !atomic_compare_exchange_weak(&task.control->fraction, &known, reached)) {
    }
}

void task_skip(Task task, double fraction) {
    if (!task.control)
        return;
    double gain = position(task, fraction) - task.control->fraction;
    task.control->skipped = task.control->skipped + MAX(gain, 0);
    task_report(task, fraction);
}

int task_threads(Task task) {
    return task.control ? task.control->threads : 1;
}

bool task_continues(Task task, GError **error) {
    if (task.control && task.control->cancelled)
        return fail(error, ERROR_CANCELLED, "The job was cancelled.");
    return true;
}

typedef struct {
    Task task;
    size_t count, batch;
    ParallelStep step;
    void *context;
    atomic_size_t next;
} Loop;

typedef struct {
    Loop *loop;
    int number;
    pthread_t thread;
} Worker;

static void *work(void *argument) {
    const Worker *worker = argument;
    Loop *loop = worker->loop;
    while (loop->next < loop->count && task_continues(loop->task, nullptr)) {
        if (worker->number > 0 && worker->number >= loop->task.control->share) {
            g_usleep(PAUSE_MICROSECONDS);
            continue;
        }
        size_t first = atomic_fetch_add(&loop->next, loop->batch);
        if (first >= loop->count)
            break;
        size_t end = MIN(first + loop->batch, loop->count);
        for (size_t index = first; index < end; index++)
            loop->step(loop->context, index, worker->number);
        if (worker->number == 0)
            task_report(loop->task, (double)end / (double)loop->count);
    }
    return nullptr;
}

bool parallel_for(Task task, size_t count, ParallelStep step, void *context, GError **error) {
    return parallel_for_batches(task, count, 1, step, context, error);
}

bool parallel_for_batches(Task task, size_t count, size_t batch, ParallelStep step, void *context,
                          GError **error) {
    Loop loop = {task, count, batch, step, context, 0};
    int wanted = (int)CLAMP((count + batch - 1) / batch, 1, (size_t)task_threads(task)),
        started = 1;
    g_autofree Worker *workers = g_new(Worker, wanted);
    workers[0] = (Worker){.loop = &loop};
    /* A thread that cannot start leaves its steps to the others. */
    for (; started < wanted; started++) {
        workers[started] = (Worker){.loop = &loop, .number = started};
        if (pthread_create(&workers[started].thread, nullptr, work, &workers[started]) != 0)
            break;
    }
    work(&workers[0]);
    for (int i = 1; i < started; i++)
        pthread_join(workers[i].thread, nullptr);
    task_report(task, 1);
    return task_continues(task, error);
}
