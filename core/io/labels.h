/* Fills sample sheets from what files say, and makes their labels comparable. */
#pragma once

#include "core/io/table.h"

/* Records (see formats.h) whose entries stand at "UNIT 1", "UNIT 2" and so on. */
Sheet *records_new(Table *table, size_t count, const char *unit, GError **error);

/* A name that the sheet already has gets ~2, ~3. Fails past the limit on columns. */
SheetColumn *add_label_column(Table *table, Sheet *sheet, const char *name, GError **error);

/* Adds the columns of `other` whose names the sheet does not have. */
void add_columns(Sheet *sheet, const Sheet *other);

/* NA, [Not Available] and their kin are stored as missing. */
void set_label(Sheet *sheet, SheetColumn *column, size_t sample, const char *value);
/* For a format that can say two things under one key: they are joined, so neither is lost. */
bool append_label(Table *table, Sheet *sheet, SheetColumn *column, size_t sample, const char *value,
                  GError **error);

/* Gives labels that differ only in case or spacing one spelling, writes decimal commas as points,
 * and adds the columns that TCGA barcodes supply. */
void finish_labels(Sheet *sheet, Report *report);
