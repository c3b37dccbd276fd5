#include "server/jobs/schedule.h"

/* A job that is expected to take longer leaves one worker free for the others. */
static const double QUICK_SECONDS = 5;

static bool is_quick(const Config *config, const WaitingJob *job) {
    return job->estimate.seconds / config->threads <= QUICK_SECONDS;
}

void schedule_add_running(Schedule *schedule, const WaitingJob *job) {
    schedule->running++;
    schedule->slow += !is_quick(schedule->config, job);
    schedule->suspects += job->crashes >= MOST_CRASHES - 1;
    schedule->bytes += job->estimate.bytes;
}

static bool has_room_for(const Schedule *schedule, const WaitingJob *job) {
    const Config *config = schedule->config;
    Schedule with = *schedule;
    schedule_add_running(&with, job);
    /* Two jobs that were both running at earlier crashes take their last chance apart, so that only
     * the guilty one fails. */
    return with.running == 1 || (with.suspects <= 1 && with.slow < config->workers &&
                                 with.bytes <= (double)config->memory_bytes);
}

bool schedule_admits(Schedule *schedule, const WaitingJob *job) {
    bool may_pass = is_quick(schedule->config, job) && schedule->slow > 0;
    bool admitted = has_room_for(schedule, job) && (!schedule->passing || may_pass);
    schedule->passing |= !admitted;
    return admitted;
}

bool schedule_check_memory(const Config *config, double bytes, GError **error) {
    return bytes <= (double)config->memory_bytes ||
           fail(error, ERROR_INVALID,
                "This job would need about %.0f MiB of memory, and jobs here may use %zu MiB "
                "(--max-memory-mib). Use fewer genes, samples or permutations.",
                ceil(bytes / 1024 / 1024), config->memory_bytes >> 20);
}
