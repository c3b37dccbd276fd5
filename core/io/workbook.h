/* What an xlsx workbook holds beside its cells: the list of worksheets, the texts that cells share,
 * and which styles show a number as a date. */
#pragma once

#include "core/io/study.h"

typedef struct {
    char *member;            /* the chosen worksheet's place in the archive */
    GPtrArray *strings;      /* of const char * */
    GByteArray *date_styles; /* by style number: whether it shows a date */
    bool counts_from_1904;
    GStringChunk *text;
} Workbook;

/* Chooses options->worksheet, or the first that is not hidden. */
bool workbook_read(InputFile file, const ReadOptions *options, Report *report, Workbook *workbook,
                   GError **error);
void workbook_clear(Workbook *workbook);

/* The date that a spreadsheet's day number stands for. */
GDate spreadsheet_date(size_t day, bool counts_from_1904);

/* Collects the text of one cell or shared string, without its phonetic reading. */
typedef struct {
    GString *text;
    bool open, phonetic;
} CellText;

void cell_text_mark(CellText *cell, const char *element, bool starts);
bool cell_text_add(CellText *cell, const char *text, size_t length, const char *file_name,
                   GError **error);
