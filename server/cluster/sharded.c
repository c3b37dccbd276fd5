/* Has a pass done in shards, waits for their files, and merges them. */
#include <stdio.h>

#include "server/cluster/work.h"
#include "server/folders.h"
#include "server/machine.h"
#include "server/store/jobs.h"

enum { NAP_MICROSECONDS = 50000, MOST_NAPS = 40 };

/* Goes on with the batch that an earlier process left, if it is the same work. */
static bool open_batch(Work *work, const Ledger *ledger, GError **error) {
    Batch *batch = &work->batch;
    batch->folder =
        g_build_filename(work->folder, ledger->statistic ? SEARCH_BATCH : PARTNERS_BATCH, nullptr);
    work->slurm = (SlurmWatch){};
    work->printed_steps = 0;
    if (!identity_of(ledger, &batch->identity, error))
        return false;
    g_auto(Replica) replica = {};
    g_autoptr(GError) mismatch = nullptr;
    if (batch_open(batch, &replica, ledger->data->kernel, &mismatch))
        return true;
    slurm_cancel(batch->folder);
    folder_remove(batch->folder);
    return batch_create(batch, ledger, work->settings->shards, error);
}

static bool print_commands(Work *work, size_t step, const GArray *left, GError **error) {
    if (step < work->printed_steps)
        return true;
    work->printed_steps = step + 1;
    g_autofree char *program = machine_program();
    g_autofree char *quoted_program = g_shell_quote(program);
    g_autofree char *folder = g_shell_quote(work->batch.folder);
    for (size_t i = 0; i < left->len; i++)
        printf("%s shard %s %zu %zu\n", quoted_program, folder, step,
               g_array_index(left, size_t, i));
    return fflush(stdout) == 0 || fail_errno(error, "print the shards' commands");
}

static bool start_shards(Work *work, const Ledger *ledger, size_t step, const GArray *left,
                         Task task, GError **error) {
    if (work->settings->kind == EXECUTOR_SLURM)
        return slurm_tend(&work->slurm, &work->batch, work->settings->sbatch_options, error);
    if (work->settings->kind == EXECUTOR_MANUAL)
        return print_commands(work, step, left, error);
    return batch_run_shard(work->batch.folder, step, g_array_index(left, size_t, 0),
                           ledger->data->kernel, task_part(task, 0, 0), error);
}

/* How much of the pass is done while `step` has `left` shards to go. */
static double fraction_done(const Ledger *ledger, PassKind pass, const Step *step, size_t left) {
    Span span = step->span;
    double share = step->merges ? 0 : (double)left / (double)step->shard_count;
    double units = (double)span.end - share * (double)(span.end - span.first);
    return span.pass == pass ? units / (double)pass_length(ledger, pass) : 0;
}

/* Looks less often the longer nothing happens. */
static bool nap(size_t idle_looks, Task task, GError **error) {
    for (size_t i = 0; i <= MIN(idle_looks / 10, MOST_NAPS) && task_continues(task, nullptr); i++)
        g_usleep(NAP_MICROSECONDS);
    return task_continues(task, error);
}

static bool await_pass(Work *work, const Ledger *ledger, PassKind pass, Task task, GError **error) {
    const Batch *batch = &work->batch;
    g_autoptr(GArray) left = g_array_new(FALSE, FALSE, sizeof(size_t));
    double known = 0;
    for (size_t looks = 0, idle = 0;; looks++, idle++) {
        size_t next = batch_next_step(batch, 0, left);
        const Step *step = &batch->steps.steps[next];
        bool is_done = next == batch->steps.count || step->span.pass > pass;
        double fraction = is_done ? 1 : fraction_done(ledger, pass, step, left->len);
        (looks == 0 ? task_skip : task_report)(task, fraction);
        if (looks > 0 && fraction > known) {
            jobs_note_progress(work->store, work->job);
            idle = 0;
        }
        known = fraction;
        if (is_done)
            return true;
        if (!task_continues(task, error) || !start_shards(work, ledger, next, left, task, error) ||
            (work->settings->kind != EXECUTOR_LOCAL && !nap(idle, task, error)))
            return false;
    }
}

bool complete_in_shards(Work *work, Ledger *ledger, PassKind pass, Task task, GError **error) {
    Batch *batch = &work->batch;
    if ((!batch->folder && !open_batch(work, ledger, error)) ||
        !await_pass(work, ledger, pass, task, error) ||
        !batch_merge(batch, ledger, (Span){pass, 0, pass_length(ledger, pass)}, task, error))
        return false;
    if (batch->steps.steps[batch->steps.count - 1].span.pass == pass) {
        slurm_forget(batch->folder);
        batch_clear(batch);
    }
    return true;
}
