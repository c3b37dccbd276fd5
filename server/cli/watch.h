/* A thread that watches over a command: it shows progress on standard error, and turns Ctrl-C,
 * SIGTERM and SIGHUP into a cancellation. */
#pragma once

#include "core/base/task.h"

typedef struct Watch Watch;

Watch *watch_start(int threads, bool quiet);
/* Begins a step of the command, with a progress bar of its own. The task lasts until the next.
 * `seconds` is the time that it is expected to take, or 0. */
Task watch_step(Watch *watch, const char *phase, double seconds);
/* Shows no more progress. */
void watch_finish(Watch *watch);
/* Prints a line, unless the watch is quiet. */
void watch_say(Watch *watch, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Frees the watch, and returns the signal that came, or 0. */
int watch_stop(Watch *watch);
