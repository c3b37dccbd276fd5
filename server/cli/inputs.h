/* From the files that a command names to a data set and gene sets in its store.
 *
 * A study's record, which goes into job.json, holds its options: each file as
 * {"name", "path", "sha256"}, and the others as they were given. */
#pragma once

#include "server/service.h"

/* The record of the `given` options. Where `earlier` is a record, it fills in the absent. */
json_t *study_record(const Service *service, const json_t *given, const json_t *earlier, Task task,
                     GError **error);
/* The first option that makes two records' matrices differ, or nullptr. Sheets may differ. */
const char *study_difference(const json_t *record, const json_t *other);
/* Returns the data set's id, which the caller frees. */
char *study_store(const Service *service, const json_t *record, Task task, GError **error);

/* Gives {"name", "path", "sha256", "notes", "id"}. */
json_t *gene_sets_store(const Service *service, const char *path, Task task, GError **error);
