/* Hands a batch to Slurm: a job array for each step, each waiting for the one before. */
#pragma once

#include "server/cluster/batch.h"

/* Checks that Slurm's commands are there, and splits the user's options, which may be nullptr. */
GStrv slurm_check(const char *options, GError **error);

/* What slurm_tend remembers between calls. It begins zeroed. */
typedef struct {
    int64_t next_look, pause;
    size_t step, left; /* at the last submission */
    int attempts;      /* submissions since then that have finished no shard */
    bool was_refused;
} SlurmWatch;

/* To be called again and again while shards are left. Whenever Slurm has none of the batch's tasks,
 * submits those that are not done; fails once that has stopped helping. */
bool slurm_tend(SlurmWatch *watch, const Batch *batch, GStrv options, GError **error);
/* Once all shards are done, so that nothing is cancelled afterwards. */
void slurm_forget(const char *folder);
/* Cancels the tasks of the batch in `folder`, if any were submitted. */
void slurm_cancel(const char *folder);
