#pragma once

#include "core/base/task.h"
#include "server/config.h"
#include "server/store/store.h"

/* Runs a job that has been marked as running, stores its results and marks it as succeeded.
 * Recording a failure is left to the caller. */
bool job_execute(Store *store, const Config *config, const char *id, Task task, GError **error);
