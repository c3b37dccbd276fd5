#include "server/cluster/slurm_watch.h"

#include <string.h>

enum { MOST_ATTEMPTS = 3, LOG_SHOWN = 600 };
enum { FIRST_PAUSE = G_USEC_PER_SEC, LONGEST_PAUSE = 30 * G_USEC_PER_SEC };

static bool give_up(const Batch *batch, size_t step, size_t index, GError **error) {
    g_autofree char *log = slurm_read_log(batch->folder, step, index);
    size_t length = log ? strlen(log) : 0;
    return fail(error, ERROR_INTERNAL,
                "A task on Slurm failed %d times (step %zu, shard %zu). %s%s", MOST_ATTEMPTS, step,
                index,
                length ? "Its log ends: "
                : log  ? "Its log is empty: it may need more memory or time (--sbatch-options)."
                       : "It left no log: it was cancelled, or the nodes cannot see --work-dir.",
                length ? log + length - MIN(length, LOG_SHOWN) : "");
}

static bool submit_again(SlurmWatch *watch, const Batch *batch, GStrv options, GError **error) {
    g_autoptr(GArray) left = g_array_new(FALSE, FALSE, sizeof(size_t));
    size_t step = batch_next_step(batch, 0, left);
    if (step == batch->steps.count)
        return true;
    if (step != watch->step || left->len != watch->left)
        *watch = (SlurmWatch){.step = step, .left = left->len};
    if (watch->attempts++ == MOST_ATTEMPTS)
        return give_up(batch, step, g_array_index(left, size_t, 0), error);
    watch->pause = (int64_t)FIRST_PAUSE * watch->attempts;
    /* A busy controller or a limit on waiting jobs can refuse now what it takes later. */
    g_autoptr(GError) refusal = nullptr;
    watch->was_refused = !slurm_submit(batch, options, &refusal);
    if (!watch->was_refused || watch->attempts < MOST_ATTEMPTS)
        return true;
    g_propagate_error(error, g_steal_pointer(&refusal));
    return false;
}

bool slurm_tend(SlurmWatch *watch, const Batch *batch, GStrv options, GError **error) {
    if (g_get_monotonic_time() < watch->next_look)
        return true;
    if (strchr(batch->folder, '\\'))
        return fail_field(error, "work_dir",
                          "Slurm cannot keep its logs in a folder with a backslash in its path: "
                          "%s. Choose another --work-dir.",
                          batch->folder);
    if (!slurm_has_tasks(batch->folder, !watch->was_refused) &&
        !submit_again(watch, batch, options, error))
        return false;
    watch->pause = CLAMP(watch->pause + watch->pause / 8, FIRST_PAUSE, LONGEST_PAUSE);
    watch->next_look = g_get_monotonic_time() + watch->pause;
    return true;
}
