/* Which waiting job may start beside those that run. Jobs start in order, except that a quick one
 * may pass those that have to wait for a slow one. */
#pragma once

#include "server/config.h"
#include "server/store/jobs.h"

/* For one look at the queue. It starts as {config}. */
typedef struct {
    const Config *config;
    int running, slow, suspects;
    double bytes;
    bool passing; /* an older job has to wait */
} Schedule;

void schedule_add_running(Schedule *schedule, const WaitingJob *job);
/* To be asked of each waiting job in turn, oldest first. */
bool schedule_admits(Schedule *schedule, const WaitingJob *job);

/* Fails for a job that could never fit. */
bool schedule_check_memory(const Config *config, double bytes, GError **error);
