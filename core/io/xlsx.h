/* One worksheet of an xlsx workbook as tab-separated text, one line to a row, so that the table
 * reader serves workbooks too. A line ends with its last cell that is not empty. */
#pragma once

#include "core/io/study.h"

typedef struct Worksheet Worksheet;

Worksheet *worksheet_open(InputFile file, const ReadOptions *options, Report *report,
                          GError **error);
void worksheet_free(Worksheet *worksheet);

/* *length is 0 only at the end. */
bool worksheet_read(Worksheet *worksheet, char *into, size_t room, size_t *length, GError **error);
double worksheet_fraction(const Worksheet *worksheet);
