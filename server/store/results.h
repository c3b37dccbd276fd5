/* The rows of jobs' result tables, written and read by their descriptors. */
#pragma once

#include "server/json.h"
#include "server/methods/method.h"
#include "server/store/store.h"

/* Gathers rows and stores them in batches, so that other writers get their turns. */
typedef struct ResultWriter ResultWriter;

ResultWriter *result_writer_new(Store *store, const char *job);
void result_writer_free(ResultWriter *writer);
void result_writer_add(ResultWriter *writer, const ResultTable *table, const Cell *cells);
/* Stores the rest, and gives the first failure since the writer was made. */
bool result_writer_finish(ResultWriter *writer, GError **error);

typedef enum {
    FILTER_EQUAL, /* a text column has this value */
    FILTER_AT_LEAST,
    FILTER_AT_MOST,
    FILTER_GENE,   /* a row's gene has this name, id or symbol */
    FILTER_SEARCH, /* some text column contains this */
} FilterKind;

typedef struct {
    FilterKind kind;
    const Column *column; /* for the first three kinds */
    Cell value;
} Filter;

enum { MAX_FILTERS = 64 };

/* Which rows, in which order. It only borrows its texts. */
typedef struct {
    const char *job;
    const ResultTable *table;
    Filter filters[MAX_FILTERS];
    size_t filter_count;
    const Column *sort; /* nullptr for the table's own order, which also settles ties */
    bool descending;
} Selection;

/* A list of rows as objects. Both this and results_open fail unless the job has succeeded. */
json_t *results_page(Store *store, const Selection *selection, Page page, GError **error);

typedef struct ResultCursor ResultCursor;

/* All the selected rows. The selection is not needed afterwards. */
ResultCursor *results_open(Store *store, const Selection *selection, GError **error);
/* The next row, valid until the next call; nullptr at the end, or with `error` set. */
const Cell *results_next(ResultCursor *cursor, GError **error);
/* The same for some thousand rows at a time: none at the end, or with `error` set. */
Rows results_next_rows(ResultCursor *cursor, GError **error);
void results_close(ResultCursor *cursor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ResultCursor, results_close)
