/* A job's output folder: TABLE.tsv for each table, and job.json. That is the API's document, with
 * `inputs` and with `checksums` of the tables and of the job's design. */
#pragma once

#include "server/methods/run.h"
#include "server/service.h"

typedef struct {
    const char *folder;
    bool overwrite;
} Output;

/* Fails if the folder cannot be written, or if a file in it is in the way. */
bool output_check(Output output, const Method *method, GError **error);
/* A new folder appears whole. In one that exists, job.json appears last. Returns its content. */
json_t *output_write(Output output, const Service *service, const char *id, json_t *inputs,
                     Task task, GError **error);

/* A folder's job.json. */
json_t *output_read(const char *folder, GError **error);
/* The caller frees these three. */
char *table_file_name(const ResultTable *table);
/* Of the samples, stages, blocks and covariates of a job. */
char *design_checksum(const Run *job);
/* Makes a new hidden folder in the output folder, or in the nearest one above it that exists. */
char *output_scratch(Output output, int mode, GError **error);
