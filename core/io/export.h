/* Writes a table as TSV, CSV or xlsx, so that no text in it runs as a spreadsheet formula. */
#pragma once

#include "core/base/task.h"
#include "core/data/table.h"

typedef enum { EXPORT_TSV, EXPORT_CSV, EXPORT_XLSX } ExportFormat;

/* Append one line of TSV or CSV. */
void export_header(GString *out, ExportFormat format, const Column *columns, size_t column_count);
void export_row(GString *out, ExportFormat format, const Column *columns, size_t column_count,
                const Cell *cells);
/* Many lines, on the task's threads. Fails only when cancelled. */
bool export_rows(GString *out, ExportFormat format, const Column *columns, Rows rows, Task task,
                 GError **error);

/* Sets `text` to what the TSV cell at `at` was before its export. Returns the cell's end. */
const char *export_read_cell(const char *at, const char *end, GString *text);

/* Gives the next row, valid until the next call; nullptr at the end, or with `error` set. */
typedef const Cell *(*RowSource)(void *source, GError **error);

/* Writes a workbook to `path` in constant memory, with its temporary files in the same folder. */
bool export_workbook(const char *path, const char *title, const Column *columns,
                     size_t column_count, RowSource next, void *source, GError **error);
