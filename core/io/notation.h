/* How one file writes its numbers. Each cell is read by itself, and the file is refused if its
 * cells contradict each other or never show whether 1,234 is about one or about a thousand. */
#pragma once

#include "core/io/number.h"
#include "core/io/table.h"

typedef struct {
    size_t line; /* 0 until a number with this decimal mark is seen */
    char text[40];
    bool sure;
} Sighting;

typedef struct {
    char thousands;    /* the mark known to separate thousands, or 0 */
    bool doubts_point; /* 1.234 could be a whole number here */
    Sighting point, comma;
} Notation;

/* From the columns of the given rows for which `is_value` holds. */
Notation notation_expected(const Table *table, const GPtrArray *rows, const bool *is_value,
                           size_t column_count);

void notation_observe(Notation *notation, Reading reading, const char *text, size_t line);
/* Adds what was seen in later lines. */
void notation_merge(Notation *notation, const Notation *later);
/* The decimal mark, once it is beyond doubt; else 0. */
char notation_mark(const Notation *notation);
/* Doubt is a failure only when the whole file has been seen. */
bool notation_check(const Notation *notation, const Table *table, bool whole_file, GError **error);
