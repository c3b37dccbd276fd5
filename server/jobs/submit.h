/* From a request for a job to its place in the queue. `parameters` may be nullptr. */
#pragma once

#include "server/service.h"

/* Checks all that can be checked at once, and queues the job. The caller frees the id. */
char *job_submit(const Service *service, const char *dataset, const char *method,
                 const json_t *parameters, GError **error);
/* The same checks; gives the settled job with its estimate, and queues nothing. */
json_t *job_dry_run(const Service *service, const char *dataset, const char *method,
                    const json_t *parameters, GError **error);
