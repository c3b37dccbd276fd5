/* What the two ways of doing a pass share. */
#pragma once

#include "server/cluster/executor.h"
#include "server/cluster/slurm_watch.h"

typedef struct {
    Executor executor;
    Store *store;
    const ClusterSettings *settings;
    char *job, *folder;

    double unsaved_seconds; /* of finished passes that were too short for a checkpoint */

    Batch batch; /* the open one, while its folder is not nullptr */
    SlurmWatch slurm;
    size_t printed_steps;
} Work;

/* The names of the batches' folders in a job's. */
#define PARTNERS_BATCH "partners"
#define SEARCH_BATCH "search"

bool complete_with_checkpoints(Work *work, Ledger *ledger, PassKind pass, Task task,
                               GError **error);
bool complete_in_shards(Work *work, Ledger *ledger, PassKind pass, Task task, GError **error);
