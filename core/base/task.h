/* Threads, progress and cancellation for long computations.
 *
 * The owner of a computation holds a Control. The computation gets a Task: a small value that
 * stands for one stretch of the progress bar, and that it divides among its steps. `(Task){}` runs
 * on the calling thread, reports to nobody and is never cancelled. */
#pragma once

#include "core/base/error.h"

typedef struct Control Control;

/* All of these but control_free may be called from any thread while the computation runs. */
Control *control_new(int threads);
void control_free(Control *control);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Control, control_free)
void control_cancel(Control *control);
/* Lets only this many of its threads work, while other computations need the rest. */
void control_set_share(Control *control, int threads);
const char *control_phase(const Control *control);
double control_fraction(const Control *control);
/* Trusts the `expected` time of the whole at first, and later the computation's own pace. */
double control_seconds_left(const Control *control, double expected);

typedef struct {
    Control *control;
    double from, to;
} Task;

Task task_whole(Control *control);
/* The stretch of `task` between two fractions of it. */
Task task_part(Task task, double from, double to);
/* The same, and begins a named phase. `name` is a string literal for users to read. */
Task task_phase(Task task, const char *name, double from, double to);
/* Progress never moves back. */
void task_report(Task task, double fraction);
/* The same for work that was found done, which says nothing about the pace. */
void task_skip(Task task, double fraction);
/* Worker numbers stay below this: allocate one scratch space for each. */
int task_threads(Task task);
/* False, with ERROR_CANCELLED, once cancelled. `error` may be nullptr. */
bool task_continues(Task task, GError **error);

typedef void (*ParallelStep)(void *context, size_t index, int worker);

/* Calls `step` for each index below `count`, handing them out in rising order, and moves progress
 * across `task`. Fails only when cancelled, which it checks between steps: a step should take
 * between some microseconds and a tenth of a second. Not to be nested. */
bool parallel_for(Task task, size_t count, ParallelStep step, void *context, GError **error);
/* The same for steps that are too short for that: `batch` of them are handed out as one. */
bool parallel_for_batches(Task task, size_t count, size_t batch, ParallelStep step, void *context,
                          GError **error);
