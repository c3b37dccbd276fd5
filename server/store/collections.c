#include "server/store/collections.h"

#include "server/store/parts.h"

#define SELECT_COLLECTIONS                                                                         \
    "SELECT id AS \"id:id\", name, set_count, sha256, notes AS \"notes:json\", created_at"         \
    " FROM collections"

static json_t *select_collection(Transaction *transaction, const char *id) {
    json_t *collection =
        query_one_object(query_new(transaction, SELECT_COLLECTIONS " WHERE id = ?", sql_id(id)));
    if (!collection)
        fail_missing(transaction, "collection of gene sets", id, "/v1/gene-sets");
    return collection;
}

static void insert_sets(Transaction *transaction, const char *id, const GPtrArray *sets) {
    g_autoptr(Query) insert =
        query_prepare(transaction, "INSERT INTO gene_sets VALUES (?, ?, ?, ?, ?)");
    for (size_t i = 0; i < sets->len; i++) {
        const GeneSet *set = sets->pdata[i];
        g_autofree char *members = g_strjoinv("\t", set->members);
        query_run(insert, sql_id(id), sql_integer(i), sql_text(set->name),
                  sql_text(set->description), sql_text(members));
    }
}

char *collections_add(Store *store, const char *name, const char *sha256, const GPtrArray *sets,
                      const json_t *notes, const RequestKey *key, GError **error) {
    g_autoptr(Transaction) transaction = transaction_begin(store, WRITE);
    g_autofree char *id = query_one_text(query_new(
        transaction,
        "INSERT INTO collections (name, set_count, sha256, notes) VALUES (?, ?, ?, ?) RETURNING id",
        sql_text(name), sql_integer(sets->len), sql_text(sha256), sql_json(notes)));
    insert_sets(transaction, id, sets);
    insert_key(transaction, key, "collection", id);
    return transaction_end(transaction, error) ? g_steal_pointer(&id) : nullptr;
}

json_t *collections_get(Store *store, const char *id, GError **error) {
    g_autoptr(Transaction) transaction = transaction_begin(store, READ);
    return transaction_yield(transaction, select_collection(transaction, id), error);
}

json_t *collections_list(Store *store, Page page, GError **error) {
    g_autoptr(Transaction) transaction = transaction_begin(store, READ);
    json_t *items = query_objects(query_new(transaction,
                                            SELECT_COLLECTIONS " ORDER BY id DESC LIMIT ? OFFSET ?",
                                            sql_integer(page.limit), sql_integer(page.offset)));
    size_t total =
        query_one_integer(query_prepare(transaction, "SELECT count(*) FROM collections"));
    return transaction_yield(transaction, page_document(items, total, page), error);
}

static GPtrArray *select_sets(Transaction *transaction, const char *id) {
    GPtrArray *sets = gene_sets_new();
    g_autoptr(Query) query = query_new(
        transaction,
        "SELECT name, description, members FROM gene_sets WHERE collection = ? ORDER BY position",
        sql_id(id));
    while (query_next(query))
        gene_sets_add(sets, query_text(query, 0), query_text(query, 1), query_text(query, 2));
    return sets;
}

GPtrArray *collections_load(Store *store, const char *id, GError **error) {
    g_autoptr(Transaction) transaction = transaction_begin(store, READ);
    json_decref(select_collection(transaction, id));
    g_autoptr(GPtrArray) sets = select_sets(transaction, id);
    return transaction_end(transaction, error) ? g_steal_pointer(&sets) : nullptr;
}

char *collections_with_set(Store *store, const char *set, GError **error) {
    g_autoptr(Transaction) transaction = transaction_begin(store, READ);
    int64_t id = query_one_integer(query_new(
        transaction, "SELECT max(collection) FROM gene_sets WHERE name = ?", sql_text(set)));
    return transaction_end(transaction, error) && id ? g_strdup_printf("%" G_GINT64_FORMAT, id)
                                                     : nullptr;
}

bool collections_delete(Store *store, const char *id, GError **error) {
    g_autoptr(Transaction) transaction = transaction_begin(store, WRITE);
    json_decref(select_collection(transaction, id));
    sql_run(transaction, "DELETE FROM collections WHERE id = ?", sql_id(id));
    return end_deletion(store, transaction, error);
}
