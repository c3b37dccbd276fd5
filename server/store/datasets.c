#include "server/store/datasets.h"

#include "core/base/text.h"
#include "server/store/parts.h"

static size_t count_missing(const Matrix *matrix) {
    size_t missing = 0;
    for (size_t i = 0; i < matrix->gene_count * matrix->sample_count; i++)
        missing += isnan(matrix->values[i]) != 0;
    return missing;
}

static char *begin_dataset(Store *store, const NewDataset *dataset, GError **error) {
    const Matrix *matrix = dataset->matrix;
    size_t missing = count_missing(matrix);
    g_autoptr(Transaction) transaction = transaction_begin(store, WRITE_BATCH);
    g_autofree char *id = query_one_text(query_new(
        transaction,
        "INSERT INTO datasets (name, example, simulation, gene_count, sample_count, missing_count,"
        " sha256, notes) VALUES (?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
        sql_text(dataset->name), sql_integer(dataset->example), sql_json(dataset->simulation),
        sql_integer(matrix->gene_count), sql_integer(matrix->sample_count), sql_integer(missing),
        sql_text(dataset->sha256), sql_json(dataset->notes)));
    return transaction_end(transaction, error) ? g_steal_pointer(&id) : nullptr;
}

static void insert_truth(Transaction *transaction, const char *id, const GArray *truth) {
    g_autoptr(Query) insert =
        query_prepare(transaction, "INSERT INTO planted VALUES (?, ?, ?, ?, ?)");
    for (size_t i = 0; truth && i < truth->len; i++) {
        const Planted *planted = &g_array_index(truth, Planted, i);
        query_run(insert, sql_id(id), sql_integer(i), sql_text(planted->gene),
                  sql_text(planted->partner), sql_text(planted->effect));
    }
}

static bool complete_dataset(Store *store, const char *id, const NewDataset *dataset,
                             GError **error) {
    g_autoptr(Transaction) transaction = transaction_begin(store, WRITE);
    insert_labels(transaction, id, dataset->labels);
    insert_truth(transaction, id, dataset->truth);
    insert_key(transaction, dataset->key, "dataset", id);
    sql_run(transaction, "UPDATE datasets SET complete = 1 WHERE id = ?", sql_id(id));
    return transaction_end(transaction, error);
}

/* All incomplete data sets when `id` is nullptr. */
static bool discard_incomplete(Store *store, const char *id, GError **error) {
    g_autoptr(Transaction) transaction = transaction_begin(store, WRITE);
    sql_run(transaction, "DELETE FROM datasets WHERE NOT complete AND id = coalesce(?, id)",
            sql_id(id));
    return transaction_end(transaction, error);
}

char *datasets_add(Store *store, const NewDataset *dataset, Task task, GError **error) {
    g_autofree char *id = begin_dataset(store, dataset, error);
    if (!id)
        return nullptr;
    if (write_matrix(store, id, dataset->matrix, task, error) &&
        complete_dataset(store, id, dataset, error))
        return g_steal_pointer(&id);
    /* On a full disk the deletion needs the log's room. If it fails, the next start does it. */
    store_purge(store);
    discard_incomplete(store, id, nullptr);
    store_purge(store);
    return nullptr;
}

bool datasets_recover(Store *store, GError **error) {
    return discard_incomplete(store, nullptr, error);
}

#define SELECT_DATASETS                                                                            \
    "SELECT d.id AS \"id:id\", name, example AS \"example:flag\","                                 \
    " simulation AS \"simulation:json\", gene_count, sample_count, missing_count, sha256,"         \
    " created_at, d.notes AS \"notes:json\", stage_column, s.notes AS \"sheet_notes:json\","       \
    " description AS \"description:json\" FROM datasets d"                                         \
    " JOIN sheets s ON s.id = (SELECT max(id) FROM sheets WHERE dataset = d.id) WHERE complete"

static void merge_sheet(json_t *dataset) {
    json_t *notes = member(dataset, "notes"), *description = member(dataset, "description");
    json_array_extend(notes, member(dataset, "sheet_notes"));
    json_array_extend(notes, member(description, "notes"));
    json_object_update_missing(dataset, description);
    json_object_del(dataset, "sheet_notes");
    json_object_del(dataset, "description");
}

json_t *datasets_get(Store *store, const char *id, GError **error) {
    g_autoptr(Transaction) transaction = transaction_begin(store, READ);
    require_dataset(transaction, id);
    json_t *dataset =
        query_one_object(query_new(transaction, SELECT_DATASETS " AND d.id = ?", sql_id(id)));
    merge_sheet(dataset);
    json_object_set_new(dataset, "samples", select_sample_names(transaction, id));
    return transaction_yield(transaction, dataset, error);
}

json_t *datasets_list(Store *store, Page page, GError **error) {
    g_autoptr(Transaction) transaction = transaction_begin(store, READ);
    json_t *items =
        query_objects(query_new(transaction, SELECT_DATASETS " ORDER BY d.id DESC LIMIT ? OFFSET ?",
                                sql_integer(page.limit), sql_integer(page.offset)));
    for (size_t i = 0; i < json_array_size(items); i++)
        merge_sheet(json_array_get(items, i));
    size_t total = query_one_integer(
        query_prepare(transaction, "SELECT count(*) FROM datasets WHERE complete"));
    return transaction_yield(transaction, page_document(items, total, page), error);
}

json_t *datasets_truth(Store *store, const char *id, Page page, GError **error) {
    g_autoptr(Transaction) transaction = transaction_begin(store, READ);
    require_dataset(transaction, id);
    if (query_one_integer(query_new(
            transaction, "SELECT simulation IS NULL FROM datasets WHERE id = ?", sql_id(id))))
        fail(transaction_error(transaction), ERROR_NOT_FOUND,
             "Data set %s was uploaded. Only a simulated data set has a known truth.", id);
    json_t *items = query_objects(query_new(
        transaction,
        "SELECT iif(partner IS NULL, gene, NULL) AS gene, iif(partner IS NULL, effect, NULL) AS"
        " profile, iif(partner IS NULL, NULL, gene) AS gene_a, partner AS gene_b,"
        " iif(partner IS NULL, NULL, effect) AS direction"
        " FROM planted WHERE dataset = ? ORDER BY position LIMIT ? OFFSET ?",
        sql_id(id), sql_integer(page.limit), sql_integer(page.offset)));
    size_t total = query_one_integer(
        query_new(transaction, "SELECT count(*) FROM planted WHERE dataset = ?", sql_id(id)));
    return transaction_yield(transaction, page_document(items, total, page), error);
}

char *datasets_example(Store *store) {
    g_autoptr(Transaction) transaction = transaction_begin(store, READ);
    return query_one_text(
        query_prepare(transaction, "SELECT id FROM datasets WHERE complete AND example"));
}

bool datasets_delete(Store *store, const char *id, bool with_jobs, GError **error) {
    g_autoptr(Transaction) transaction = transaction_begin(store, WRITE);
    require_dataset(transaction, id);
    size_t jobs = query_one_integer(
        query_new(transaction, "SELECT count(*) FROM jobs WHERE dataset = ?", sql_id(id)));
    if (jobs && !with_jobs)
        return fail(error, ERROR_CONFLICT,
                    "Data set %s has %zu job%s. Add ?with_jobs=true to delete it with its jobs.",
                    id, jobs, plural(jobs));
    sql_run(transaction, "DELETE FROM datasets WHERE id = ?", sql_id(id));
    return end_deletion(store, transaction, error);
}
