#include "server/store/parts.h"

#include <string.h>

bool fail_missing(Transaction *transaction, const char *kind, const char *id, const char *list) {
    return fail(transaction_error(transaction), ERROR_NOT_FOUND,
                "There is no %s \"%.80s\". GET %s lists those that there are.", kind, id, list);
}

bool require_dataset(Transaction *transaction, const char *dataset) {
    return query_one_integer(query_new(transaction, "SELECT complete FROM datasets WHERE id = ?",
                                       sql_id(dataset))) ||
           fail_missing(transaction, "data set", dataset, "/v1/datasets");
}

bool require_results(Transaction *transaction, const char *job) {
    g_autofree char *status =
        query_one_text(query_new(transaction, "SELECT status FROM jobs WHERE id = ?", sql_id(job)));
    if (!status)
        return fail_missing(transaction, "job", job, "/v1/jobs");
    if (strcmp(status, "succeeded") == 0)
        return true;
    bool ended = strcmp(status, "queued") != 0 && strcmp(status, "running") != 0;
    return fail(transaction_error(transaction), ERROR_CONFLICT,
                "Job %s has no results, since its status is \"%s\". GET /v1/jobs/%s%s.", job,
                status, job, ended ? " tells more" : "?wait=60 answers when it ends");
}

bool end_deletion(Store *store, Transaction *transaction, GError **error) {
    g_autoptr(GError) failure = nullptr;
    bool deleted = transaction_end(transaction, &failure);
    /* On a full disk, this makes room for the next attempt. */
    if (deleted || failure->code == ERROR_DISK_FULL)
        store_purge(store);
    if (!deleted)
        g_propagate_error(error, g_steal_pointer(&failure));
    return deleted;
}

json_t *select_sample_names(Transaction *transaction, const char *dataset) {
    json_t *names = json_array();
    g_autoptr(Query) query =
        query_new(transaction, "SELECT name FROM samples WHERE dataset = ? ORDER BY position",
                  sql_id(dataset));
    while (query_next(query))
        json_array_append_new(names, json_from_text(query_text(query, 0)));
    return names;
}
