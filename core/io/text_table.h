/* A table of text that is held whole, such as a sample sheet or a genes file. */
#pragma once

#include "core/io/table.h"

typedef struct {
    GPtrArray *all;  /* owns the rows */
    GPtrArray *rows; /* those below the header */
    Row *header;     /* nullptr where the file has none */
    bool header_is_short;
    size_t column_count;
} TextTable;

/* Whether a row holds something that is looked for, and so is no header. */
typedef bool (*RowTest)(const Row *row, const void *context);

bool text_table_read(Table *table, RowTest is_data, const void *context, TextTable *text,
                     GError **error);
void text_table_clear(TextTable *text);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TextTable, text_table_clear)

/* "" for a column without a name. */
const char *text_table_name(const TextTable *text, size_t column);
