/* The steps that the files of store/ take inside each other's transactions. */
#pragma once

#include "core/data/matrix.h"
#include "server/store/keys.h"
#include "server/store/sheets.h"
#include "server/store/sql.h"

/* Whether it exists; if not, the transaction fails with ERROR_NOT_FOUND. */
bool require_dataset(Transaction *transaction, const char *dataset);
/* Fails the transaction unless the job has succeeded. */
bool require_results(Transaction *transaction, const char *job);
/* The transaction fails with ERROR_NOT_FOUND; `list` is the route that lists the `kind`. */
bool fail_missing(Transaction *transaction, const char *kind, const char *id, const char *list);

/* An array of strings, in the matrix's order. */
json_t *select_sample_names(Transaction *transaction, const char *dataset);
void insert_labels(Transaction *transaction, const char *dataset, const Labels *labels);
/* `key` may be nullptr. `kind` is "dataset", "job" or "collection". */
void insert_key(Transaction *transaction, const RequestKey *key, const char *kind, const char *id);
/* Ends a transaction that has deleted something of a user's, and purges that from the files. */
bool end_deletion(Store *store, Transaction *transaction, GError **error);
/* In batches, each a transaction of its own. */
bool write_matrix(Store *store, const char *dataset, const Matrix *matrix, Task task,
                  GError **error);

/* A condition on the table `genes`: its name, id or symbol is the value of the parameter :gene. */
#define GENE_MATCHES "(name = :gene OR gene_key(:gene) IN (gene_key(id), gene_key(symbol)))"
