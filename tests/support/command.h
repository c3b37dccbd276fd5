/* Runs `oncostage run` in a service's scratch folder. Its arguments are one text, split as a shell
 * would split it. */
#pragma once

#include <stdio.h>

#include "tests/support/operator.h"

/* The options for what write_study writes, and for two of its stages. */
#define STUDY "--matrix matrix.tsv --samples samples.tsv --genes genes.tsv"
#define TWO_STAGES STUDY " --stages normal,metastatic"

/* Writes matrix.tsv, samples.tsv, genes.tsv and sets.gmt, each with `prefix` before its name. The
 * stages are normal, primary and metastatic; further columns are batch, age, time and event. Some
 * names are such as an export must quote or guard. */
void write_study(TestService *service, const char *prefix, size_t gene_count, uint64_t seed);
/* service_setup, and a study without a prefix. */
int study_setup(void **state);
/* Uploads the study without a prefix, and returns its id. */
const char *upload_study(TestService *service);
/* The file can be executed. */
void write_in(TestService *service, const char *name, const char *content);
bool exists_in(TestService *service, const char *name);

typedef struct {
    TestService *service;
    GPid pid;
    FILE *output;
    const char *log; /* the name of the file that gets its standard error */
} Process;

Process start_run(TestService *service, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* The next line of its standard output; nullptr at the end. */
const char *next_line(Process process);
/* The status is as a shell gives it: 128 and the number of a signal that ended it. */
Outcome finish_run(Process process);
#define command_run(service, ...) finish_run(start_run(service, __VA_ARGS__))

void check_outcome(Outcome outcome, int status, const char *part, const char *file, int line);
#define assert_outcome(outcome, status, part)                                                      \
    check_outcome(outcome, status, part, __FILE__, __LINE__)
#define assert_runs(service, ...) assert_outcome(command_run(service, __VA_ARGS__), 0, "")

/* A folder's job.json. */
json_t *job_in(TestService *service, const char *folder);
/* These compare the summary and every table's bytes. */
void assert_same_folders(TestService *service, const char *folder, const char *other);
void assert_folder_is_job(TestService *service, const char *folder, const char *job);
