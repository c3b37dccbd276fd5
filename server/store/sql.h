/* Transactions and queries, for the files of store/ alone.
 *
 * A transaction remembers its first failure and does nothing after it, so a caller runs its
 * statements without checks and learns the outcome from transaction_end. */
#pragma once

#include <sqlite3.h>

#include "server/json.h"
#include "server/store/store.h"

typedef struct Transaction Transaction;

typedef enum {
    READ,
    WRITE,       /* on the disk when it ends */
    WRITE_BATCH, /* part of something that a later WRITE completes, and takes to the disk */
} Access;

/* Never nullptr. Freeing one that has not ended rolls it back. */
Transaction *transaction_begin(Store *store, Access access);
void transaction_free(Transaction *transaction);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Transaction, transaction_free)
/* Commits, or gives the first failure. */
bool transaction_end(Transaction *transaction, GError **error);
bool transaction_has_failed(const Transaction *transaction);
/* Where to record a failure of one's own: nullptr once there is one. */
GError **transaction_error(Transaction *transaction);

typedef struct {
    enum { SQL_NULL, SQL_INTEGER, SQL_REAL, SQL_TEXT, SQL_JSON, SQL_BLOB } type;
    union {
        int64_t integer;
        double real;
        const void *bytes; /* not copied: they must outlive the query's run */
    };
    size_t size;
} SqlValue;

SqlValue sql_integer(int64_t integer);
SqlValue sql_real(double real);      /* NAN is NULL */
SqlValue sql_text(const char *text); /* may be nullptr */
SqlValue sql_json(const json_t *json);
SqlValue sql_blob(const void *bytes, size_t size);
/* An id as the API writes it. Any other text matches no row; nullptr becomes NULL. */
SqlValue sql_id(const char *id);

typedef struct Query Query;

Query *query_prepare(Transaction *transaction, const char *sql);
void query_free(Query *query);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Query, query_free)
/* Starts the query again with these values, and returns it. */
Query *query_bind(Query *query, const SqlValue *values, size_t count);
/* Whether there is another row. */
bool query_next(Query *query);

#define SQL_VALUES(...)                                                                            \
    (const SqlValue[]){__VA_ARGS__}, sizeof((const SqlValue[]){__VA_ARGS__}) / sizeof(SqlValue)
#define query_new(transaction, sql, ...)                                                           \
    query_bind(query_prepare(transaction, sql), SQL_VALUES(__VA_ARGS__))
/* Runs a prepared statement that gives no rows. */
#define query_run(query, ...) query_next(query_bind(query, SQL_VALUES(__VA_ARGS__)))

/* Columns of the current row. Texts and blobs last until the next. */
int64_t query_integer(Query *query, int column);
double query_real(Query *query, int column); /* NAN for NULL */
const char *query_text(Query *query, int column);
const void *query_blob(Query *query, int column, size_t *size);
json_t *query_json(Query *query, int column);

/* These run a query, and free it. */
int64_t query_changes(Query *query);
char *query_one_text(Query *query);      /* nullptr without a row; the caller frees it */
int64_t query_one_integer(Query *query); /* 0 without a row */
/* Rows as objects. A column named "x:id", "x:json" or "x:flag" gives a member x that is a string,
 * the parsed text or a boolean. */
json_t *query_one_object(Query *query); /* nullptr without a row */
json_t *query_objects(Query *query);

#define sql_run(transaction, sql, ...) query_changes(query_new(transaction, sql, __VA_ARGS__))
/* Fills the values of one row. What they point to must outlast sql_insert_rows. */
typedef void (*RowValues)(const void *context, size_t row, SqlValue *values);
/* Many rows to a statement, which spares SQLite much of its work for each. `target` is a table,
 * with a list of columns unless the rows have them all. */
void sql_insert_rows(Transaction *transaction, const char *target, size_t width, size_t count,
                     RowValues fill, const void *context);
/* Several statements without values. */
void sql_script(Transaction *transaction, const char *sql);

/* Ends the transaction and returns `document`, which it frees if the transaction has failed. */
json_t *transaction_yield(Transaction *transaction, json_t *document, GError **error);
