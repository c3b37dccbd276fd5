/* Makes workbooks from XML, for tests and fuzzing. */
#pragma once

/* What stands inside each part's root element; nullptr for nothing. */
typedef struct {
    const char *rows, *strings, *styles;
    const char *listing; /* nullptr lists "empty" (hidden), then "data", which has the rows */
} WorkbookParts;

bool write_workbook(const char *path, WorkbookParts parts);
