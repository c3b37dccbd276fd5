/* The index of a result table: each column as blocks of doubles, in which a text stands as its code
 * in the table's dictionary. SQLite needs a tenth of a second to scan a million rows and a second
 * to sort them; these blocks are read, filtered and partly sorted in a few hundredths. */
#pragma once

#include "server/store/results.h"
#include "server/store/sql.h"

typedef struct IndexWriter IndexWriter;

IndexWriter *index_writer_new(const ResultTable *table, SqlValue job);
void index_writer_free(IndexWriter *writer);
/* Stores the keys of the next rows. */
void index_writer_add(IndexWriter *writer, Transaction *transaction, const Cell *cells,
                      size_t row_count);
/* Stores the dictionary. */
void index_writer_finish(IndexWriter *writer, Transaction *transaction);

/* A table's texts by code. */
typedef struct {
    char *bytes;
    GPtrArray *texts;
} Dictionary;

Dictionary index_dictionary(Transaction *transaction, const Selection *selection);
void dictionary_clear(Dictionary *dictionary);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Dictionary, dictionary_clear)

/* Fills a row of `cells` for each of `count` rising positions. */
void index_read_rows(Transaction *transaction, const Selection *selection,
                     const Dictionary *dictionary, const uint32_t *positions, size_t count,
                     Cell *cells);

void fail_lacking_rows(Transaction *transaction, const char *job);

/* The positions of one page of the selected rows, in order, as an array of uint32_t. *total counts
 * all selected rows. */
GArray *index_select(Transaction *transaction, const Selection *selection, Page page,
                     size_t *total);
