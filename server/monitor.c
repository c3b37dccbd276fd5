#include "server/monitor.h"

void monitor_enter(Monitor *monitor) {
    pthread_mutex_lock(&monitor->lock);
}

void monitor_leave(Monitor *monitor) {
    pthread_mutex_unlock(&monitor->lock);
}

void monitor_leave_changed(Monitor *monitor) {
    pthread_cond_broadcast(&monitor->changed);
    pthread_mutex_unlock(&monitor->lock);
}

bool monitor_wait(Monitor *monitor, int64_t deadline) {
    struct timespec until = {deadline / G_USEC_PER_SEC, deadline % G_USEC_PER_SEC * 1000};
    return pthread_cond_clockwait(&monitor->changed, &monitor->lock, CLOCK_MONOTONIC, &until) == 0;
}

int64_t deadline_in(double seconds) {
    return g_get_monotonic_time() + (int64_t)(seconds * G_USEC_PER_SEC);
}
