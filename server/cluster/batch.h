/* A folder that holds a ledger's work in shards: its plan, its samples, and a file for each shard
 * that is done. A process that sees the folder needs nothing else to run a shard. */
#pragma once

#include "core/shards/inputs.h"
#include "core/shards/steps.h"
#include "server/cluster/shard_file.h"

typedef struct {
    char *folder;
    Identity identity;
    Steps steps;
} Batch;

void batch_clear(Batch *batch);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Batch, batch_clear)

/* Reads the plan in batch->folder, which must have the checksums that batch->identity has. */
bool batch_open(Batch *batch, Replica *replica, const Kernel *kernel, GError **error);
/* Makes batch->folder, for a ledger with batch->identity. */
bool batch_create(Batch *batch, const Ledger *ledger, size_t width, GError **error);

/* The first step from `from` on that has shards left to do, whose numbers go into `left`; else the
 * number of steps. */
size_t batch_next_step(const Batch *batch, size_t from, GArray *left);

/* Adds units 0 to whole.end to the ledger. Fails unless the shards hold each exactly once. */
bool batch_merge(const Batch *batch, Ledger *ledger, Span whole, Task task, GError **error);

/* Computes shard `index` of step `number` of the batch in `folder`, unless it is done. */
bool batch_run_shard(const char *folder, size_t number, size_t index, const Kernel *kernel,
                     Task task, GError **error);
