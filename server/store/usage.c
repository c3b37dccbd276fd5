#include "server/store/usage.h"

#include <sys/statvfs.h>

#include "server/store/sql.h"

json_t *store_usage(Store *store, GError **error) {
    struct statvfs disk = {};
    statvfs(store_scratch_folder(store), &disk);
    g_autoptr(Transaction) transaction = transaction_begin(store, READ);
    json_t *usage = query_one_object(query_new(
        transaction,
        "SELECT (SELECT json_group_object(status, count) FROM"
        "   (SELECT status, count(*) AS count FROM jobs GROUP BY status)) AS \"jobs:json\","
        " (SELECT count(*) FROM datasets WHERE complete) AS datasets,"
        " page_count * page_size AS database_bytes, ? AS free_bytes"
        " FROM pragma_page_count, pragma_page_size",
        sql_integer(disk.f_bavail * disk.f_frsize)));
    return transaction_yield(transaction, usage, error);
}
