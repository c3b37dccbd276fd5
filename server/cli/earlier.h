/* Takes the output folder of an earlier run back into a store, for a method that builds on it. */
#pragma once

#include "server/service.h"

/* `job` is the folder's job.json, and `dataset` holds its study. Fails if a table is not as it was
 * written, or if the study's sheet no longer gives the job's design. The caller frees the id. */
char *earlier_store(const Service *service, const char *dataset, const char *folder,
                    const json_t *job, Task task, GError **error);
