#include "server/store/parts.h"

void labels_clear(Labels *labels) {
    g_free(labels->id);
    sheet_free(labels->sheet);
    g_free(labels->stage_column);
    json_decref(labels->stage_order);
    json_decref(labels->notes);
    json_decref(labels->description);
    *labels = (Labels){};
}

void insert_labels(Transaction *transaction, const char *dataset, const Labels *labels) {
    const Sheet *sheet = labels->sheet;
    int64_t id = query_one_integer(
        query_new(transaction, "INSERT INTO sheets VALUES (NULL, ?, ?, ?, ?, ?) RETURNING id",
                  sql_id(dataset), sql_text(labels->stage_column), sql_json(labels->stage_order),
                  sql_json(labels->notes), sql_json(labels->description)));
    g_autoptr(Query) insert =
        query_prepare(transaction, "INSERT INTO sheet_columns VALUES (?, ?, ?, ?)");
    for (size_t c = 0; c < sheet->column_count; c++) {
        g_autoptr(json_t) cells = json_from_texts(sheet->columns[c]->cells, sheet->sample_count);
        query_run(insert, sql_integer(id), sql_integer(c), sql_text(sheet->columns[c]->name),
                  sql_json(cells));
    }
}

bool sheets_replace(Store *store, const char *dataset, const Labels *labels, GError **error) {
    g_autoptr(Transaction) transaction = transaction_begin(store, WRITE);
    require_dataset(transaction, dataset);
    sql_run(transaction,
            "DELETE FROM sheets WHERE dataset = ?1"
            " AND id NOT IN (SELECT sheet FROM jobs WHERE dataset = ?1)",
            sql_id(dataset));
    insert_labels(transaction, dataset, labels);
    return transaction_end(transaction, error);
}

static Sheet *select_sheet(Transaction *transaction, const char *dataset, const char *id) {
    g_autoptr(json_t) names = select_sample_names(transaction, dataset);
    g_auto(GStrv) samples = json_to_texts(names);
    Sheet *sheet = sheet_new((const char *const *)samples, json_array_size(names));
    g_autoptr(Query) query = query_new(
        transaction, "SELECT name, cells FROM sheet_columns WHERE sheet = ? ORDER BY position",
        sql_id(id));
    while (query_next(query)) {
        SheetColumn *column = sheet_add_column(sheet, query_text(query, 0));
        g_autoptr(json_t) cells = query_json(query, 1);
        for (size_t s = 0; s < sheet->sample_count; s++)
            sheet_set(sheet, column, s, json_string_value(json_array_get(cells, s)));
    }
    return sheet;
}

bool sheets_load(Store *store, const char *dataset, const char *job, Labels *labels,
                 GError **error) {
    g_autoptr(Transaction) transaction = transaction_begin(store, READ);
    require_dataset(transaction, dataset);
    g_autoptr(json_t) row = query_one_object(query_new(
        transaction,
        "SELECT id AS \"id:id\", stage_column, stage_order AS \"stage_order:json\","
        " notes AS \"notes:json\" FROM sheets WHERE dataset = ?1"
        " AND (?2 IS NULL OR id = (SELECT sheet FROM jobs WHERE id = ?2)) ORDER BY id DESC LIMIT 1",
        sql_id(dataset), sql_id(job)));
    if (!row)
        fail_missing(transaction, "job", job, "/v1/jobs");
    *labels = (Labels){.id = g_strdup(member_text(row, "id")),
                       .sheet = select_sheet(transaction, dataset, member_text(row, "id")),
                       .stage_column = g_strdup(member_text(row, "stage_column")),
                       .stage_order = json_incref(member(row, "stage_order")),
                       .notes = json_incref(member(row, "notes"))};
    return transaction_end(transaction, error);
}
