/* Does a job's passes as the settings say: here with checkpoints, or in shards. Either way, a job
 * that is started again goes on from what its folder holds. */
#pragma once

#include "core/pairs/ledger.h"
#include "server/config.h"
#include "server/store/store.h"

/* nullptr where the settings give no folder. */
Executor *executor_new(Store *store, const Config *config, const char *job);
void executor_free(Executor *executor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Executor, executor_free)

/* Cancels the tasks of the jobs that have ended or are gone, and removes their folders. */
void executor_sweep(Store *store, const Config *config);
/* Cancels every job's tasks, and leaves the folders. */
void executor_cancel_all(const Config *config);
