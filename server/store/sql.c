#include "server/store/connection.h"

#include <string.h>

struct Transaction {
    Store *store;
    Access access;
    sqlite3 *connection; /* nullptr once it has ended */
    GError *error;
};

struct Query {
    Transaction *transaction;
    sqlite3_stmt *statement;
};

static void check(Transaction *transaction, int code) {
    if (code != SQLITE_OK && code != SQLITE_ROW && code != SQLITE_DONE)
        fail_sqlite(transaction_error(transaction), transaction->connection);
}

void sql_script(Transaction *transaction, const char *sql) {
    if (!transaction->error)
        check(transaction, sqlite3_exec(transaction->connection, sql, nullptr, nullptr, nullptr));
}

Transaction *transaction_begin(Store *store, Access access) {
    static const char *const openings[] = {
        [READ] = "BEGIN",
        [WRITE] = "PRAGMA synchronous = FULL; BEGIN IMMEDIATE",
        [WRITE_BATCH] = "PRAGMA synchronous = NORMAL; BEGIN IMMEDIATE",
    };
    Transaction *transaction = g_new0(Transaction, 1);
    transaction->store = store;
    transaction->access = access;
    transaction->connection = store_borrow(store, access != READ, &transaction->error);
    /* A temporary store keeps its own setting, and no other process competes for it. */
    sql_script(transaction, openings[store_is_temporary(store) ? READ : access]);
    return transaction;
}

static void release(Transaction *transaction) {
    sqlite3 *connection = g_steal_pointer(&transaction->connection);
    if (!connection)
        return;
    if (!sqlite3_get_autocommit(connection))
        sqlite3_exec(connection, "ROLLBACK", nullptr, nullptr, nullptr);
    store_return(transaction->store, connection);
}

bool transaction_end(Transaction *transaction, GError **error) {
    /* Another thread may get the connection next, so no query may be left to free. */
    g_assert(!transaction->connection || !sqlite3_next_stmt(transaction->connection, nullptr));
    if (transaction->access != READ)
        store_claim_room(transaction->store, transaction);
    sql_script(transaction, "COMMIT");
    release(transaction);
    if (!transaction->error)
        return true;
    g_propagate_error(error, g_error_copy(transaction->error));
    return false;
}

void transaction_free(Transaction *transaction) {
    release(transaction);
    g_clear_error(&transaction->error);
    g_free(transaction);
}

bool transaction_has_failed(const Transaction *transaction) {
    return transaction->error;
}

GError **transaction_error(Transaction *transaction) {
    return transaction->error ? nullptr : &transaction->error;
}

json_t *transaction_yield(Transaction *transaction, json_t *document, GError **error) {
    if (transaction_end(transaction, error))
        return document;
    json_decref(document);
    return nullptr;
}

SqlValue sql_integer(int64_t integer) {
    return (SqlValue){SQL_INTEGER, .integer = integer};
}

SqlValue sql_real(double real) {
    return (SqlValue){isnan(real) ? SQL_NULL : SQL_REAL, .real = real};
}

SqlValue sql_text(const char *text) {
    return (SqlValue){text ? SQL_TEXT : SQL_NULL, .bytes = text};
}

SqlValue sql_json(const json_t *json) {
    return (SqlValue){json ? SQL_JSON : SQL_NULL, .bytes = json};
}

SqlValue sql_blob(const void *bytes, size_t size) {
    return (SqlValue){SQL_BLOB, .bytes = bytes, .size = size};
}

SqlValue sql_id(const char *id) {
    guint64 number = 0;
    if (!id)
        return sql_text(nullptr);
    if (id[0] != '0')
        g_ascii_string_to_unsigned(id, 10, 1, G_MAXINT64, &number, nullptr);
    return sql_integer((int64_t)number);
}

Query *query_prepare(Transaction *transaction, const char *sql) {
    Query *query = g_new0(Query, 1);
    query->transaction = transaction;
    if (!transaction->error)
        check(transaction,
              sqlite3_prepare_v2(transaction->connection, sql, -1, &query->statement, nullptr));
    return query;
}

void query_free(Query *query) {
    sqlite3_finalize(query->statement);
    g_free(query);
}

static int bind_value(sqlite3_stmt *statement, int place, const SqlValue *value) {
    switch (value->type) {
    case SQL_INTEGER:
        return sqlite3_bind_int64(statement, place, value->integer);
    case SQL_REAL:
        return sqlite3_bind_double(statement, place, value->real);
    case SQL_TEXT:
        return sqlite3_bind_text(statement, place, value->bytes, -1, SQLITE_STATIC);
    case SQL_JSON:
        return sqlite3_bind_text(statement, place, json_write(value->bytes), -1, g_free);
    case SQL_BLOB:
        return sqlite3_bind_blob64(statement, place, value->bytes, value->size, SQLITE_STATIC);
    default:
        return sqlite3_bind_null(statement, place);
    }
}

Query *query_bind(Query *query, const SqlValue *values, size_t count) {
    sqlite3_reset(query->statement);
    for (size_t i = 0; i < count && !query->transaction->error; i++)
        check(query->transaction, bind_value(query->statement, (int)i + 1, &values[i]));
    return query;
}

bool query_next(Query *query) {
    if (query->transaction->error)
        return false;
    int code = sqlite3_step(query->statement);
    check(query->transaction, code);
    return code == SQLITE_ROW;
}

static Query *prepare_insert(Transaction *transaction, const char *target, size_t width,
                             size_t rows) {
    g_autoptr(GString) sql = g_string_new(nullptr);
    g_string_printf(sql, "INSERT INTO %s VALUES (?", target);
    for (size_t i = 1; i < rows * width; i++)
        g_string_append(sql, i % width ? ",?" : "),(?");
    return query_prepare(transaction, g_string_append_c(sql, ')')->str);
}

void sql_insert_rows(Transaction *transaction, const char *target, size_t width, size_t count,
                     RowValues fill, const void *context) {
    enum { MOST_ROWS = 64 };
    g_autofree SqlValue *values = g_new(SqlValue, width * MOST_ROWS);
    for (size_t done = 0; done < count;) {
        size_t rows = MIN(MOST_ROWS, count - done);
        g_autoptr(Query) insert = prepare_insert(transaction, target, width, rows);
        for (; done + rows <= count; done += rows) {
            for (size_t row = 0; row < rows; row++)
                fill(context, done + row, values + row * width);
            query_next(query_bind(insert, values, rows * width));
        }
    }
}

int64_t query_integer(Query *query, int column) {
    return sqlite3_column_int64(query->statement, column);
}

double query_real(Query *query, int column) {
    bool missing = sqlite3_column_type(query->statement, column) == SQLITE_NULL;
    return missing ? NAN : sqlite3_column_double(query->statement, column);
}

const char *query_text(Query *query, int column) {
    return (const char *)sqlite3_column_text(query->statement, column);
}

const void *query_blob(Query *query, int column, size_t *size) {
    const void *bytes = sqlite3_column_blob(query->statement, column);
    if (!bytes)
        check(query->transaction, sqlite3_errcode(query->transaction->connection));
    *size = (size_t)sqlite3_column_bytes(query->statement, column);
    return bytes;
}

json_t *query_json(Query *query, int column) {
    const char *text = query_text(query, column);
    json_t *json = text ? json_loads(text, JSON_DECODE_ANY, nullptr) : json_null();
    if (!json)
        fail(transaction_error(query->transaction), ERROR_INTERNAL,
             "The database holds JSON that cannot be read.");
    return json;
}

static json_t *column_value(Query *query, int column, const char *kind) {
    int type = sqlite3_column_type(query->statement, column);
    if (strcmp(kind, ":json") == 0)
        return query_json(query, column);
    if (strcmp(kind, ":flag") == 0)
        return json_boolean(query_integer(query, column));
    if (type == SQLITE_FLOAT)
        return json_from_number(query_real(query, column));
    if (type == SQLITE_INTEGER && strcmp(kind, ":id") != 0)
        return json_integer(query_integer(query, column));
    return json_from_text(query_text(query, column));
}

static json_t *query_object(Query *query) {
    json_t *object = json_object();
    for (int column = 0; column < sqlite3_column_count(query->statement); column++) {
        const char *name = sqlite3_column_name(query->statement, column);
        size_t length = strcspn(name, ":");
        json_object_setn_new(object, name, length, column_value(query, column, name + length));
    }
    return object;
}

int64_t query_changes(Query *query) {
    g_autoptr(Query) owned = query;
    query_next(owned);
    return owned->transaction->error ? 0 : sqlite3_changes64(owned->transaction->connection);
}

char *query_one_text(Query *query) {
    g_autoptr(Query) owned = query;
    return query_next(owned) ? g_strdup(query_text(owned, 0)) : nullptr;
}

int64_t query_one_integer(Query *query) {
    g_autoptr(Query) owned = query;
    return query_next(owned) ? query_integer(owned, 0) : 0;
}

json_t *query_one_object(Query *query) {
    g_autoptr(Query) owned = query;
    return query_next(owned) ? query_object(owned) : nullptr;
}

json_t *query_objects(Query *query) {
    g_autoptr(Query) owned = query;
    json_t *objects = json_array();
    while (query_next(owned))
        json_array_append_new(objects, query_object(owned));
    return objects;
}
