/* A lock with a condition, whose waits end at a time of the monotonic clock. */
#pragma once

#include <glib.h>
#include <pthread.h>

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t changed;
} Monitor;

#define MONITOR_INITIALIZER {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER}
constexpr gint64 NEVER = G_MAXINT64;

void monitor_enter(Monitor *monitor);
void monitor_leave(Monitor *monitor);
/* Also wakes all who wait. */
void monitor_leave_changed(Monitor *monitor);
/* Lets go of the lock meanwhile. False once the deadline has passed; may also return early. */
bool monitor_wait(Monitor *monitor, int64_t deadline);

int64_t deadline_in(double seconds);
