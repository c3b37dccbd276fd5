#include "server/methods/pair_rows.h"

#include <string.h>

typedef struct {
    PairRows *rows;
    size_t top;
    double fdr;
    int direction, r_early, q; /* places of columns; r_late follows r_early */
} Reading;

static bool take_row(void *context, const Cell *cells) {
    const Reading *reading = context;
    PairRows *rows = reading->rows;
    if (!reading->top && cells[reading->q].number > reading->fdr)
        return false;
    const Cell *r = &cells[reading->r_early];
    PairRow row = {.is_loss = reading->direction >= 0
                                  ? strcmp(cells[reading->direction].text, "loss") == 0
                                  : fabs(r[0].number) > fabs(r[1].number)};
    for (int i = 0; i < 2; i++) {
        const char *symbol = cells[2 + i].text;
        row.genes[i] = g_string_chunk_insert_const(rows->text, cells[i].text);
        row.symbols[i] = symbol ? g_string_chunk_insert_const(rows->text, symbol) : NULL;
    }
    g_array_append_val(rows->pairs, row);
    return rows->pairs->len != reading->top;
}

PairRows *pair_rows_read(const Run *job, size_t top, GError **error) {
    const ResultTable *table = method_table(job->method, "pairs");
    g_autoptr(PairRows) rows = g_new(PairRows, 1);
    *rows = (PairRows){g_array_new(FALSE, FALSE, sizeof(PairRow)), g_string_chunk_new(4096)};
    Reading reading = {rows,
                       top,
                       run_number(job, "fdr"),
                       table_column(table, "direction"),
                       table_column(table, "r_early"),
                       table_column(table, "q")};
    if (!run_read_table(job, table, take_row, &reading, error))
        return NULL;
    if (rows->pairs->len > 0)
        return g_steal_pointer(&rows);
    fail_field(error, top ? "job" : "top", "%s",
               top ? "That job kept no pairs."
                   : "That job has no significant pairs. Give top to take its best ones anyway.");
    return NULL;
}

void pair_rows_free(PairRows *rows) {
    if (!rows)
        return;
    g_array_unref(rows->pairs);
    g_string_chunk_free(rows->text);
    g_free(rows);
}
