#include "server/store/keys.h"

#include "server/store/parts.h"

json_t *keys_find(Store *store, const RequestKey *key, GError **error) {
    g_autoptr(Transaction) transaction = transaction_begin(store, READ);
    json_t *made = query_one_object(
        query_new(transaction,
                  "SELECT request, dataset AS \"dataset:id\", job AS \"job:id\","
                  " collection AS \"collection:id\" FROM idempotency_keys WHERE key = ?",
                  sql_text(key->key)));
    return transaction_yield(transaction, made ? made : json_null(), error);
}

void insert_key(Transaction *transaction, const RequestKey *key, const char *kind, const char *id) {
    if (!key)
        return;
    g_autofree char *sql = g_strdup_printf(
        "INSERT OR IGNORE INTO idempotency_keys (key, request, %s) VALUES (?, ?, ?)", kind);
    if (!sql_run(transaction, sql, sql_text(key->key), sql_text(key->request), sql_id(id)))
        fail(transaction_error(transaction), ERROR_CONFLICT,
             "Another request with this Idempotency-Key came first. Try again.");
}
