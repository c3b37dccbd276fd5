/* What is known about the samples of one matrix: named columns of text, with one cell for each
 * sample, in the matrix's order. */
#pragma once

#include "core/base/error.h"

typedef struct {
    const char *name;
    const char **cells; /* nullptr where nothing is known. Labels that differ only in case or
                           spacing are given one spelling on reading, so strcmp compares them. */
} SheetColumn;

typedef struct {
    size_t sample_count, column_count;
    const char **samples;
    SheetColumn **columns;
    GStringChunk *text;
} Sheet;

/* With no columns yet. Copies the names. */
Sheet *sheet_new(const char *const *samples, size_t sample_count);
void sheet_free(Sheet *sheet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sheet, sheet_free)

SheetColumn *sheet_add_column(Sheet *sheet, const char *name);
/* Copies `value`, which may be nullptr. */
void sheet_set(Sheet *sheet, SheetColumn *column, size_t sample, const char *value);

/* By its exact name, else whatever the case and spacing; nullptr when there is none. */
const SheetColumn *sheet_find(const Sheet *sheet, const char *name);
/* The same for the first of `names`, which end with nullptr, that the sheet has. */
const SheetColumn *sheet_find_any(const Sheet *sheet, const char *const *names);
/* As sheet_find, but fails with the columns that there are, blaming the parameter `field`. */
const SheetColumn *sheet_require(const Sheet *sheet, const char *name, const char *field,
                                 GError **error);
/* The names of the columns, for a message. The caller frees the text. */
char *sheet_list_columns(const Sheet *sheet);

typedef struct {
    const char *value;
    size_t count;
} Level;

/* A column's distinct values as an array of Level, in order of first appearance. The caller frees
 * the array; the texts stay the sheet's. */
GArray *sheet_levels(const Sheet *sheet, const SheetColumn *column);
