#include "server/cli/watch.h"

#include <math.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

#include "server/monitor.h"

enum { BAR_WIDTH = 24, SECONDS_BETWEEN_LINES = 30 };
static const double TICK_SECONDS = 0.1;
#define CLEAR_LINE "\r\033[K"

static atomic_int caught_signal;

static void catch_signal(int number) {
    caught_signal = number;
}

struct Watch {
    pthread_t thread;
    int threads;
    bool quiet, draws_bar;

    Monitor monitor;
    Control *control;
    double expected_seconds;
    const char *shown_phase;
    int64_t shown_at;
    bool is_finished, stopping;
};

static char *describe_rest(const Watch *watch) {
    double fraction = control_fraction(watch->control);
    double seconds = ceil(control_seconds_left(watch->control, watch->expected_seconds));
    if (fraction == 0)
        return g_strdup("");
    if (seconds >= 2 * 3600)
        return g_strdup_printf(", about %.0f h left", seconds / 3600);
    if (seconds >= 100)
        return g_strdup_printf(", about %.0f min left", seconds / 60);
    return g_strdup_printf(", about %.0f s left", seconds);
}

static void show(Watch *watch) {
    const char *phase = control_phase(watch->control);
    double fraction = control_fraction(watch->control);
    g_autofree char *rest = describe_rest(watch);
    int64_t now = g_get_monotonic_time();
    if (watch->draws_bar) {
        g_autofree char *bar = g_strnfill((size_t)(fraction * BAR_WIDTH), '#');
        fprintf(stderr, CLEAR_LINE "[%-*s] %3d%% %s%s", BAR_WIDTH, bar, (int)(100 * fraction),
                phase, rest);
    } else if (phase != watch->shown_phase ||
               now - watch->shown_at >= (int64_t)SECONDS_BETWEEN_LINES * G_USEC_PER_SEC) {
        fprintf(stderr, "%3d%% %s%s\n", (int)(100 * fraction), phase, rest);
        watch->shown_phase = phase;
        watch->shown_at = now;
    }
}

static void *keep_watch(void *argument) {
    Watch *watch = argument;
    monitor_enter(&watch->monitor);
    while (!watch->stopping) {
        if (monitor_wait(&watch->monitor, deadline_in(TICK_SECONDS)))
            continue;
        if (caught_signal)
            control_cancel(watch->control);
        else if (!watch->quiet && !watch->is_finished)
            show(watch);
    }
    monitor_leave(&watch->monitor);
    return nullptr;
}

Watch *watch_start(int threads, bool quiet) {
    Watch *watch = g_new(Watch, 1);
    *watch = (Watch){.threads = threads,
                     .quiet = quiet,
                     .draws_bar = !quiet && isatty(STDERR_FILENO) &&
                                  g_strcmp0(g_getenv("TERM"), "dumb") != 0,
                     .monitor = MONITOR_INITIALIZER,
                     .control = control_new(threads)};
    /* Without SA_RESTART, so that a wait for a pipe ends too. */
    struct sigaction catcher = {.sa_handler = catch_signal}, hangup;
    sigaction(SIGINT, &catcher, nullptr);
    sigaction(SIGTERM, &catcher, nullptr);
    /* nohup has its way. */
    if (sigaction(SIGHUP, nullptr, &hangup) == 0 && hangup.sa_handler != SIG_IGN)
        sigaction(SIGHUP, &catcher, nullptr);
    if (pthread_create(&watch->thread, nullptr, keep_watch, watch) != 0)
        g_error("cannot start a thread");
    return watch;
}

Task watch_step(Watch *watch, const char *phase, double seconds) {
    monitor_enter(&watch->monitor);
    control_free(watch->control);
    watch->control = control_new(watch->threads);
    watch->expected_seconds = seconds;
    if (caught_signal)
        control_cancel(watch->control);
    Task task = task_phase(task_whole(watch->control), phase, 0, 1);
    monitor_leave(&watch->monitor);
    return task;
}

void watch_finish(Watch *watch) {
    monitor_enter(&watch->monitor);
    watch->is_finished = true;
    monitor_leave(&watch->monitor);
}

void watch_say(Watch *watch, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    /* Names from a file must not steer the terminal. */
    for (char *at = line; *at; at++)
        *at = g_ascii_iscntrl(*at) ? ' ' : *at;
    if (!watch->quiet)
        fprintf(stderr, "%s%s\n", watch->draws_bar ? CLEAR_LINE : "", line);
}

int watch_stop(Watch *watch) {
    monitor_enter(&watch->monitor);
    watch->stopping = true;
    monitor_leave_changed(&watch->monitor);
    pthread_join(watch->thread, nullptr);
    if (watch->draws_bar)
        fputs(CLEAR_LINE, stderr);
    control_free(watch->control);
    g_free(watch);
    return caught_signal;
}
