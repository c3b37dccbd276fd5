/* Stored data sets. Each function fails with ERROR_NOT_FOUND for an id that names none. */
#pragma once

#include "core/simulate/simulate.h"
#include "server/json.h"
#include "server/store/keys.h"
#include "server/store/sheets.h"

typedef struct {
    const char *name, *sha256;
    const Matrix *matrix;
    const Labels *labels;
    const json_t *notes;
    bool example;
    const json_t *simulation; /* nullptr for an upload */
    const GArray *truth;      /* of Planted, or nullptr */
    const RequestKey *key;    /* or nullptr */
} NewDataset;

/* Returns the new id, which the caller frees. Nothing stays behind when it fails. */
char *datasets_add(Store *store, const NewDataset *dataset, Task task, GError **error);
/* Removes whatever was half written when the daemon last died. */
bool datasets_recover(Store *store, GError **error);

/* The documents of the API. */
json_t *datasets_get(Store *store, const char *id, GError **error);
json_t *datasets_list(Store *store, Page page, GError **error);
json_t *datasets_truth(Store *store, const char *id, Page page, GError **error);

/* The example's id, or nullptr; the caller frees it. */
char *datasets_example(Store *store);

/* Fails with ERROR_CONFLICT while it has jobs, unless they are to go too. */
bool datasets_delete(Store *store, const char *id, bool with_jobs, GError **error);
