#include "core/io/xlsx.h"

#include <math.h>
#include <string.h>

#include "core/base/text.h"
#include "core/io/number.h"
#include "core/io/row.h"
#include "core/io/source.h"
#include "core/io/workbook.h"
#include "core/io/xml_part.h"

enum { LAST_ROW = 1048576, LAST_COLUMN = 16384, LONGEST_EXACT = 15, MOST_WAITING = 1 << 26 };

typedef enum { TYPE_NUMBER, TYPE_DATE, TYPE_SHARED, TYPE_BOOLEAN, TYPE_TEXT } CellType;

struct Worksheet {
    const char *name;
    Workbook workbook;
    XmlPart *part;
    GString *lines; /* made, and handed out up to `taken` */
    size_t taken;
    size_t row, column;                 /* of the cell being read, from 1 */
    size_t written_row, written_column; /* where `lines` stands */
    CellType type;
    bool has_formula;
    CellText cell;
};

static CellType cell_type(const Worksheet *sheet, const char *type, const char *style) {
    if (*type && *type != 'n')
        return strcmp(type, "s") == 0 ? TYPE_SHARED : *type == 'b' ? TYPE_BOOLEAN : TYPE_TEXT;
    const GByteArray *dates = sheet->workbook.date_styles;
    size_t number = *style ? strtoul(style, nullptr, 10) : 0;
    return number < dates->len && dates->data[number] ? TYPE_DATE : TYPE_NUMBER;
}

/* A row or cell that does not say where it is follows the one before. */
static void start_element(void *context, const char *element, const char **attributes,
                          GError **error) {
    Worksheet *sheet = context;
    if (strcmp(element, "c") == 0) {
        size_t column = 0;
        for (const char *at = xml_attribute(attributes, "r");
             g_ascii_isupper(*at) && column <= LAST_COLUMN; at++)
            column = column * 26 + (size_t)(*at - 'A' + 1);
        if ((column && column <= sheet->column) || MAX(column, sheet->column + 1) > LAST_COLUMN)
            fail_damaged_workbook(sheet->name, "a cell is out of place", error);
        sheet->column = MAX(column, sheet->column + 1);
        sheet->type =
            cell_type(sheet, xml_attribute(attributes, "t"), xml_attribute(attributes, "s"));
        sheet->has_formula = false;
        g_string_truncate(sheet->cell.text, 0);
    } else if (strcmp(element, "row") == 0) {
        size_t row = sheet->row + 1;
        cell_to_count(xml_attribute(attributes, "r"), &row);
        if (row <= sheet->row || row > LAST_ROW)
            fail_damaged_workbook(sheet->name, "a row is out of place", error);
        sheet->row = row;
        sheet->column = 0;
    } else {
        sheet->has_formula |= strcmp(element, "f") == 0;
        cell_text_mark(&sheet->cell, element, true);
    }
}

static void add_text(void *context, const char *text, size_t length, GError **error) {
    Worksheet *sheet = context;
    cell_text_add(&sheet->cell, text, length, sheet->name, error);
}

/* A date as 2021-03-01; a number as it was typed, 1.1 for the stored 1.1000000000000001. */
static const char *number_text(const Worksheet *sheet, char text[NUMBER_TEXT_SIZE]) {
    enum { LAST_SERIAL = 2900000 };
    const GString *stored = sheet->cell.text;
    if (sheet->type == TYPE_NUMBER && stored->len <= LONGEST_EXACT)
        return stored->str;
    Reading reading = read_cell(stored->str, 0);
    if (reading.kind != CELL_NUMBER)
        return stored->str;
    if (sheet->type == TYPE_NUMBER || reading.value < 0 || reading.value > LAST_SERIAL) {
        format_number(reading.value, text);
        return text;
    }
    GDate date = spreadsheet_date((size_t)reading.value, sheet->workbook.counts_from_1904);
    g_date_strftime(text, NUMBER_TEXT_SIZE, "%Y-%m-%d", &date);
    return text;
}

static const char *cell_text(const Worksheet *sheet, char number[NUMBER_TEXT_SIZE],
                             GError **error) {
    const char *stored = sheet->cell.text->str;
    size_t index;
    if (!*stored) {
        if (sheet->has_formula && sheet->type != TYPE_TEXT)
            fail(error, ERROR_INVALID,
                 "%s, row %zu, column %zu: a formula has no stored result. Open the workbook in a "
                 "spreadsheet program and save it again.",
                 sheet->name, sheet->row, sheet->column);
        return "";
    }
    switch (sheet->type) {
    case TYPE_SHARED:
        if (cell_to_count(stored, &index) && index < sheet->workbook.strings->len)
            return sheet->workbook.strings->pdata[index];
        fail_damaged_workbook(sheet->name, "a cell's text is missing", error);
        return "";
    case TYPE_BOOLEAN:
        return *stored == '0' ? "FALSE" : "TRUE";
    case TYPE_TEXT:
        return stored;
    default:
        return number_text(sheet, number);
    }
}

static void write_cell(Worksheet *sheet, const char *text) {
    GString *lines = sheet->lines;
    for (; sheet->written_row < sheet->row; sheet->written_row++, sheet->written_column = 1)
        g_string_append_c(lines, '\n');
    for (; sheet->written_column < sheet->column; sheet->written_column++)
        g_string_append_c(lines, '\t');
    if (!strpbrk(text, "\"\t\r\n_")) {
        g_string_append(lines, text);
        return;
    }
    g_string_append_c(lines, '"');
    for (; *text; text++) {
        if (g_str_has_prefix(text, "_x000D_")) { /* how Excel writes a carriage return */
            text += strlen("_x000D_") - 1;
            continue;
        }
        if (*text == '"')
            g_string_append_c(lines, '"');
        g_string_append_c(lines, (unsigned char)*text < ' ' ? ' ' : *text);
    }
    g_string_append_c(lines, '"');
}

static void end_element(void *context, const char *element, GError **error) {
    Worksheet *sheet = context;
    if (strcmp(element, "c") != 0) {
        cell_text_mark(&sheet->cell, element, false);
        return;
    }
    char number[NUMBER_TEXT_SIZE];
    const char *text = cell_text(sheet, number, error);
    if (*text)
        write_cell(sheet, text);
    /* A few bytes of XML can name a long shared text again and again. */
    if (sheet->lines->len > MOST_WAITING && !*error)
        fail(error, ERROR_TOO_LARGE, "%s, row %zu: the cells hold too much text for a table.",
             sheet->name, sheet->row);
}

Worksheet *worksheet_open(InputFile file, const ReadOptions *options, Report *report,
                          GError **error) {
    Worksheet *sheet = g_new(Worksheet, 1);
    *sheet = (Worksheet){file.name, .lines = g_string_new(nullptr), .written_row = 1,
                         .written_column = 1, .cell = {g_string_new(nullptr)}};
    if (workbook_read(file, options, report, &sheet->workbook, error))
        sheet->part =
            xml_part_open(file, sheet->workbook.member, options->limits.unpacked_bytes,
                          (XmlHandlers){start_element, end_element, add_text}, sheet, error);
    if (sheet->part)
        return sheet;
    if (!*error)
        fail_damaged_workbook(file.name, "the worksheet is missing", error);
    worksheet_free(sheet);
    return nullptr;
}

void worksheet_free(Worksheet *worksheet) {
    if (!worksheet)
        return;
    xml_part_free(worksheet->part);
    workbook_clear(&worksheet->workbook);
    g_string_free(worksheet->lines, TRUE);
    g_string_free(worksheet->cell.text, TRUE);
    g_free(worksheet);
}

bool worksheet_read(Worksheet *worksheet, char *into, size_t room, size_t *length, GError **error) {
    GString *lines = worksheet->lines;
    if (worksheet->taken == lines->len) {
        g_string_truncate(lines, worksheet->taken = 0);
        while (lines->len == 0 && xml_part_advance(worksheet->part, error)) {
        }
    }
    *length = MIN(room, lines->len - worksheet->taken);
    memcpy(into, lines->str + worksheet->taken, *length);
    worksheet->taken += *length;
    return !*error;
}

double worksheet_fraction(const Worksheet *worksheet) {
    return xml_part_fraction(worksheet->part);
}
