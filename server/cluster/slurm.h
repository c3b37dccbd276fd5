/* Hands a batch to Slurm: a job array for each step, each waiting for the one before. */
#pragma once

#include "server/cluster/batch.h"

/* Checks that Slurm's commands are there, and splits the user's options, which may be nullptr. */
GStrv slurm_check(const char *options, GError **error);

/* Submits the shards that are not done. */
bool slurm_submit(const Batch *batch, GStrv options, GError **error);
/* Whether a task of the batch may yet finish; `otherwise` while Slurm does not answer. */
bool slurm_has_tasks(const char *folder, bool otherwise);
/* What a shard's task printed, or nullptr. The caller frees it. */
char *slurm_read_log(const char *folder, size_t step, size_t index);

/* Once all shards are done, so that nothing is cancelled afterwards. */
void slurm_forget(const char *folder);
/* Cancels the tasks of the batch in `folder`, if any were submitted. */
void slurm_cancel(const char *folder);
