#include "core/io/notation.h"

#include <math.h>

Notation notation_expected(const Table *table, const GPtrArray *rows, const bool *is_value,
                           size_t column_count) {
    enum { MANY = 20 };
    Notation notation = {};
    size_t hundreds = 0, thousands = 0;
    for (size_t r = 0; r < rows->len; r++) {
        for (size_t c = 0; c < column_count; c++) {
            if (!is_value[c])
                continue;
            Reading reading = read_cell(row_cell(row_at(rows, r), c), 0);
            if (reading.grouped)
                notation.thousands = reading.mark == '.' ? ',' : '.';
            double whole = reading.kind == CELL_NUMBER && !reading.mark ? fabs(reading.value) : 0;
            hundreds += whole >= 10 && whole < 1000;
            thousands += whole >= 1000;
        }
    }
    /* Three fixed decimals are common, but not among whole numbers that stop short of 1000. */
    bool like_counts = hundreds >= MANY && thousands == 0 && !source_is_workbook(table->source);
    notation.doubts_point = table->separator == ';' || like_counts;
    return notation;
}

static void merge_sighting(Sighting *sighting, const Sighting *later) {
    if (!sighting->line)
        *sighting = *later;
    sighting->sure |= later->sure;
}

void notation_observe(Notation *notation, Reading reading, const char *text, size_t line) {
    if (!reading.mark)
        return;
    Sighting *sighting = reading.mark == '.' ? &notation->point : &notation->comma;
    if (!sighting->line) {
        sighting->line = line;
        g_strlcpy(sighting->text, text, sizeof sighting->text);
    }
    sighting->sure |= !reading.unsure || (reading.mark == '.' && !notation->doubts_point);
}

void notation_merge(Notation *notation, const Notation *later) {
    merge_sighting(&notation->point, &later->point);
    merge_sighting(&notation->comma, &later->comma);
}

char notation_mark(const Notation *notation) {
    char mark = notation->point.sure ? '.' : notation->comma.sure ? ',' : 0;
    return mark == notation->thousands ? 0 : mark;
}

bool notation_check(const Notation *notation, const Table *table, bool whole_file, GError **error) {
    static const char remedy[] = "Save the numbers with a decimal point and no thousands separator";
    const Sighting *point = &notation->point, *comma = &notation->comma;
    if (point->line && comma->line)
        return table_fail(table, comma->line, error,
                          "\"%s\" does not go with \"%s\" in line %zu: a comma could be a decimal "
                          "comma or a thousands separator. %s.",
                          comma->text, point->text, point->line, remedy);
    const Sighting *only = point->line ? point : comma;
    if (whole_file && only->line && !only->sure)
        return table_fail(table, only->line, error,
                          "\"%s\" could have a decimal %s or a thousands separator, and no other "
                          "number settles it. %s, and tabs between the cells.",
                          only->text, only == point ? "point" : "comma", remedy);
    return true;
}
