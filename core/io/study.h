/* Reads a study from the files that a researcher has. docs/files.md describes the formats. */
#pragma once

#include "core/base/report.h"
#include "core/base/task.h"
#include "core/data/matrix.h"
#include "core/data/sheet.h"

typedef struct {
    const char *path;  /* nullptr when the file was not given */
    const char *name;  /* what the user calls it, for messages; the content decides the format */
    const char *field; /* the form field that its errors blame */
} InputFile;

/* Input past any of these is refused with ERROR_TOO_LARGE; 0 sets no limit. */
typedef struct {
    size_t unpacked_bytes, line_bytes, rows, samples, cells;
} ReadLimits;

typedef struct {
    const char *encoding;     /* nullptr for UTF-8 */
    const char *worksheet;    /* of a workbook, by name or number; nullptr for the first */
    const char *stage_column; /* nullptr for the default */
    bool samples_in_rows, header_is_stage;
    ReadLimits limits;
} ReadOptions;

typedef struct {
    Matrix *matrix;
    Sheet *sheet; /* never nullptr, but it may have no columns */
    /* The notes that concern the sheet, and so lapse with it. The study's own; may be nullptr. */
    Report *sheet_report;
} Study;

void study_clear(Study *study);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Study, study_clear)

/* `samples` and `genes` are optional. Whatever was skipped or matched loosely is noted. */
bool study_read(InputFile matrix, InputFile samples, InputFile genes, const ReadOptions *options,
                Task task, Report *report, Study *study, GError **error);

/* Finishes a study whose ids, symbols, samples, values and labels were filled in from memory, as
 * study_read finishes one from files: checks the names, gives each gene its unique name, settles
 * the labels' spelling and adds the columns that barcodes supply. */
bool study_finish(Study *study, Report *report, GError **error);

/* A new sheet for a stored matrix's samples. */
Sheet *sheet_read(InputFile file, const char *const *samples, size_t sample_count,
                  const ReadOptions *options, Report *report, GError **error);

/* The column that holds the stages: `wanted`, else `stage`, else the sheet's only column of its
 * own. *column is nullptr where there is no such default; only a missing `wanted` fails. */
bool sheet_stage_column(const Sheet *sheet, const char *wanted, const SheetColumn **column,
                        GError **error);
