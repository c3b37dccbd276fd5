/* When to ask Slurm about a batch, when to submit it again, and when to give up. */
#pragma once

#include "server/cluster/slurm.h"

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
