/* Puts all that a command names into its store: the study, earlier jobs and gene sets. */
#pragma once

#include "server/cli/flags.h"
#include "server/service.h"

/* Replaces the paths among the command's parameters by ids. Gives what job.json calls `inputs`:
 * {"dataset": its document, "study": its record, "jobs": [{"id", "folder"}], "gene_sets"}. */
json_t *load_inputs(const Service *service, Command *command, Task task, GError **error);
