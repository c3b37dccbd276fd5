/* A pass is done in slices, between which the ledger is whole. A checkpoint is a shard that holds
 * all of the pass so far. A short job writes nothing, and computes no checksum. */
#include "core/shards/results.h"
#include "server/cluster/work.h"
#include "server/log.h"
#include "server/store/jobs.h"

enum { SLICES_PER_CHECKPOINT = 10 };
/* Of the time between checkpoints: how much of finished passes may go unsaved. */
static const double UNSAVED_SHARE = 0.5;

typedef struct {
    Work *work;
    Ledger *ledger;
    char *path;
    Identity identity; /* empty until it is needed */
} Checkpoint;

static double seconds_since(int64_t time) {
    return (double)(g_get_monotonic_time() - time) / G_USEC_PER_SEC;
}

static bool identify(Checkpoint *checkpoint) {
    return *checkpoint->identity.version ||
           identity_of(checkpoint->ledger, &checkpoint->identity, nullptr);
}

/* A checkpoint that is damaged, or left by another version, only means starting again. */
static bool resume(Checkpoint *checkpoint, Span *done, GError **error) {
    if (!g_file_test(checkpoint->path, G_FILE_TEST_EXISTS) || !identify(checkpoint))
        return true;
    g_autoptr(ShardFile) file = shard_file_open(checkpoint->path, &checkpoint->identity,
                                                span_label(*done).content, nullptr);
    if (!file || file->first != 0)
        return true;
    done->end = file->end;
    return results_merge(checkpoint->ledger, *done, &file->unread, error);
}

/* A job does not fail for want of a checkpoint. */
static void save(Checkpoint *checkpoint, Span done) {
    Work *work = checkpoint->work;
    g_autoptr(GError) error = nullptr;
    if (g_mkdir_with_parents(work->folder, 0700) == 0 && identify(checkpoint) &&
        shard_file_save(checkpoint->path, &checkpoint->identity, checkpoint->ledger, done, &error))
        jobs_note_progress(work->store, work->job);
    else
        log_event("checkpoint_failed", "{ss}", "job", work->job);
}

bool complete_with_checkpoints(Work *work, Ledger *ledger, PassKind pass, Task task,
                               GError **error) {
    Span done = {pass};
    g_autofree char *path =
        g_strdup_printf("%s/%s.checkpoint", work->folder, span_label(done).content);
    Checkpoint checkpoint = {work, ledger, path};
    if (!resume(&checkpoint, &done, error))
        return false;
    double length = (double)pass_length(ledger, pass);
    double interval = work->settings->checkpoint_seconds;
    double pace = unit_seconds(ledger, pass) / task_threads(task);
    /* A panel is one thread's work. */
    double least = pass == PASS_PARTNERS ? 4 * task_threads(task) : 1;
    task_skip(task, (double)done.end / length);
    for (int64_t saved = g_get_monotonic_time(); (double)done.end < length;) {
        double units = fmax(least, interval / SLICES_PER_CHECKPOINT / pace);
        Span slice = {pass, done.end, (size_t)fmin((double)done.end + units, length)};
        int64_t started = g_get_monotonic_time();
        if (!ledger_add(ledger, slice,
                        task_part(task, (double)slice.first / length, (double)slice.end / length),
                        error))
            return false;
        pace = seconds_since(started) / (double)(slice.end - slice.first);
        done.end = slice.end;
        double unsaved = seconds_since(saved);
        bool is_last = (double)done.end == length;
        if (is_last ? work->unsaved_seconds + unsaved >= UNSAVED_SHARE * interval
                    : unsaved >= interval) {
            save(&checkpoint, done);
            saved = g_get_monotonic_time();
        } else if (is_last) {
            work->unsaved_seconds += unsaved;
        }
    }
    return true;
}
