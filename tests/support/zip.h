/* Makes workbooks from XML, for tests and fuzzing. */
#pragma once

#include <stdbool.h>

/* What stands inside each part's root element; NULL for nothing. */
typedef struct {
    const char *rows, *strings, *styles;
    const char *listing; /* NULL lists "empty" (hidden), then "data", which has the rows */
} WorkbookParts;

bool write_workbook(const char *path, WorkbookParts parts);
