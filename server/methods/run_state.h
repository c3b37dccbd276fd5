/* How a Run is made: for the code that submits, executes and reads jobs, not for methods. */
#pragma once

#include "server/config.h"
#include "server/methods/run.h"
#include "server/store/results.h"
#include "server/store/sheets.h"

struct RunState {
    Store *store;
    const Config *config;
    char *job; /* nullptr before it is queued */
    char *dataset;
    Labels labels;
    Design *design;
    ResultWriter *writer; /* while it executes */
};

/* A job that is not queued yet, on the data set's current labels. Takes the checked `parameters`,
 * and fills in the data set's stages. */
Run *run_new(Store *store, const Config *config, const Method *method, const char *dataset,
             json_t *parameters, GError **error);
/* A stored job that is about to execute. */
Run *run_resume(Store *store, const Config *config, const char *job, GError **error);
/* A job that has succeeded, as run_open_earlier gives it. */
Run *run_open(Store *store, const Config *config, const char *job, GError **error);
