/* The file formats, one file each, and what they share. A format is known by its content. */
#pragma once

#include "core/io/layout.h"

/* Each of these fills in the study's matrix and, from the file's own annotation, its sheet. */
bool read_plain_matrix(Table *table, Task task, Study *study, GError **error);
bool is_gct(const Table *table);
bool read_gct(Table *table, Task task, Study *study, GError **error);
bool is_res(Table *table, GError **error);
bool read_res(Table *table, Task task, Study *study, GError **error);
bool read_geo_series(Table *table, Task task, Study *study, GError **error);
bool read_geo_soft(Table *table, Task task, Study *study, GError **error);

/* Settles the layout and reads the rows below it. */
bool read_values(Table *table, Layout *layout, Task task, Study *study, GError **error);

/* Each of these reads a sample sheet as "records": a Sheet with one entry for each of the file's
 * rows, in which the samples' names are a column like any other, and whose `samples` say where in
 * the file each entry stands. Those of GEO leave the table at the header of its values. */
Sheet *read_plain_records(Table *table, const char *const *samples, size_t sample_count,
                          GError **error);
Sheet *read_geo_series_records(Table *table, GError **error);
Sheet *read_geo_soft_records(Table *table, GError **error);

/* A sheet for the given samples, from records that name them in some column. */
Sheet *join_records(const Table *table, const Sheet *records, const char *const *samples,
                    size_t sample_count, GError **error);
/* Reads the values of either of GEO's formats, and joins the records to them. */
bool read_geo_values(Table *table, const Sheet *records, const char *last_line, Task task,
                     Study *study, GError **error);

bool is_cls(Table *table, GError **error);
Sheet *read_cls(Table *table, const char *const *samples, size_t sample_count, GError **error);

/* Gives the study the sample sheet in `table`, of whichever format. */
bool read_sheet_file(Table *table, Study *study, GError **error);

/* Gives the matrix's rows the symbols that the file has for them. */
bool read_genes_file(Table *table, Matrix *matrix, GError **error);
