/* The ways in which a data set comes to be. Each takes the checked fields of its request, and
 * returns the new id, which the caller frees. */
#pragma once

#include "core/io/study.h"
#include "server/methods/parameters.h"
#include "server/service.h"

/* `samples`, `stage_column`, `stages` and the options for reading: what relabelling takes too. */
extern const Parameter label_fields[], sheet_file_fields[];
extern const Parameter name_fields[], matrix_file_fields[], matrix_json_fields[];
extern const Parameter simulation_fields[];

ReadOptions read_options_of(const Config *config, const json_t *fields);

typedef struct {
    InputFile matrix, samples, genes;
    const char *sha256; /* of the matrix file */
    Task task;          /* optional: for progress and cancellation */
} StudyFiles;

char *dataset_from_files(const Service *service, const StudyFiles *files, const json_t *fields,
                         GError **error);
char *dataset_from_json(const Service *service, const json_t *fields, GError **error);
char *dataset_from_simulation(const Service *service, const json_t *fields, GError **error);
/* The example study with its jobs queued; the same one for as long as it is stored. */
char *dataset_example(const Service *service, GError **error);
