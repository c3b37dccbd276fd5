#include "core/io/workbook.h"

#include <string.h>

#include "core/base/text.h"
#include "core/io/row.h"
#include "core/io/source.h"
#include "core/io/xml_part.h"

enum { LONGEST_CELL = 4 * 32767, LARGEST_INDEX = 1 << 25 };

GDate spreadsheet_date(size_t day, bool counts_from_1904) {
    enum { DAY_OF_1899_12_30 = 693594, DAY_OF_1904_01_01 = 695056 };
    GDate date = {};
    g_date_set_julian(&date, day + (counts_from_1904 ? DAY_OF_1904_01_01 : DAY_OF_1899_12_30));
    return date;
}

void cell_text_mark(CellText *cell, const char *element, bool starts) {
    if ((element[0] == 'v' || element[0] == 't') && !element[1])
        cell->open = starts && !cell->phonetic;
    else if (strcmp(element, "rPh") == 0)
        cell->phonetic = starts;
}

bool cell_text_add(CellText *cell, const char *text, size_t length, const char *file_name,
                   GError **error) {
    if (cell->open)
        g_string_append_len(cell->text, text, (gssize)length);
    return cell->text->len <= LONGEST_CELL ||
           fail_damaged_workbook(file_name, "a cell is longer than a workbook allows", error);
}

typedef struct {
    InputFile file;
    size_t most_bytes;
    Workbook *workbook;
    GHashTable *members;      /* of the worksheets, by relation id */
    GPtrArray *names, *parts; /* of the worksheets, in order */
    const char *strings_member, *styles_member;
    size_t first_visible;
    GHashTable *date_formats;
    bool in_cell_styles;
    CellText cell;
} Reader;

static char *keep(Reader *reader, const char *text) {
    return g_string_chunk_insert(reader->workbook->text, text);
}

static void start_relation(void *context, [[maybe_unused]] const char *element,
                           const char **attributes, [[maybe_unused]] GError **error) {
    Reader *reader = context;
    const char *type = xml_attribute(attributes, "Type");
    g_autofree char *path = g_canonicalize_filename(xml_attribute(attributes, "Target"), "/xl");
    if (g_str_has_suffix(type, "/worksheet"))
        g_hash_table_insert(reader->members, keep(reader, xml_attribute(attributes, "Id")),
                            keep(reader, path + 1));
    else if (g_str_has_suffix(type, "/sharedStrings"))
        reader->strings_member = keep(reader, path + 1);
    else if (g_str_has_suffix(type, "/styles"))
        reader->styles_member = keep(reader, path + 1);
}

static void start_listing(void *context, const char *element, const char **attributes,
                          [[maybe_unused]] GError **error) {
    Reader *reader = context;
    const char *epoch = xml_attribute(attributes, "date1904");
    reader->workbook->counts_from_1904 |= *epoch == '1' || *epoch == 't';
    char *member = g_hash_table_lookup(reader->members, xml_attribute(attributes, "id"));
    if (strcmp(element, "sheet") != 0 || !member)
        return;
    if (!strstr(xml_attribute(attributes, "state"), "idden"))
        reader->first_visible = MIN(reader->first_visible, reader->names->len);
    g_ptr_array_add(reader->names, keep(reader, xml_attribute(attributes, "name")));
    g_ptr_array_add(reader->parts, member);
}

/* Whether a number format has a day, month or year outside its literal parts. */
static bool shows_date(const char *code) {
    for (; *code; code++) {
        if (*code == '"' || *code == '[')
            code = strchr(code + 1, *code == '[' ? ']' : '"');
        else if (strchr("\\_*", *code))
            code++;
        else if (strchr("dmyDMY", *code))
            return true;
        if (!code || !*code)
            break;
    }
    return false;
}

static void start_style(void *context, const char *element, const char **attributes,
                        [[maybe_unused]] GError **error) {
    Reader *reader = context;
    size_t format = 0;
    cell_to_count(xml_attribute(attributes, "numFmtId"), &format);
    if (strcmp(element, "numFmt") == 0 && shows_date(xml_attribute(attributes, "formatCode"))) {
        g_hash_table_add(reader->date_formats, GSIZE_TO_POINTER(format));
    } else if (g_str_has_suffix(element, "Xfs")) {
        reader->in_cell_styles = strcmp(element, "cellXfs") == 0;
    } else if (strcmp(element, "xf") == 0 && reader->in_cell_styles) {
        /* The built-in date formats: western, then East Asian. */
        guint8 date = (format >= 14 && format <= 17) || format == 22 ||
                      (format >= 27 && format <= 36) || (format >= 50 && format <= 58) ||
                      g_hash_table_contains(reader->date_formats, GSIZE_TO_POINTER(format));
        g_byte_array_append(reader->workbook->date_styles, &date, 1);
    }
}

static void start_string(void *context, const char *element,
                         [[maybe_unused]] const char **attributes,
                         [[maybe_unused]] GError **error) {
    cell_text_mark(&((Reader *)context)->cell, element, true);
}

static void add_to_string(void *context, const char *text, size_t length, GError **error) {
    Reader *reader = context;
    cell_text_add(&reader->cell, text, length, reader->file.name, error);
}

static void end_string(void *context, const char *element, [[maybe_unused]] GError **error) {
    Reader *reader = context;
    cell_text_mark(&reader->cell, element, false);
    if (strcmp(element, "si") == 0) {
        g_ptr_array_add(reader->workbook->strings, keep(reader, reader->cell.text->str));
        g_string_truncate(reader->cell.text, 0);
    }
}

/* A member that is not there is no failure. */
static bool parse(Reader *reader, const char *member, size_t most_bytes, XmlHandlers handlers,
                  GError **error) {
    g_autoptr(XmlPart) part =
        member ? xml_part_open(reader->file, member, MIN(most_bytes, reader->most_bytes), handlers,
                               reader, error)
               : nullptr;
    while (part && xml_part_advance(part, error)) {
    }
    return !*error;
}

static bool choose(Reader *reader, const char *wanted, Report *report, GError **error) {
    const char *const *names = (const char *const *)reader->names->pdata;
    size_t count = reader->names->len, chosen = 0, number;
    if (count == 0)
        return fail(error, ERROR_INVALID,
                    "%s is a zip archive, but no .xlsx workbook. Save a spreadsheet as .xlsx or "
                    "CSV; from an archive, upload the table itself.",
                    reader->file.name);
    g_autofree char *list = text_list(names, count, 12);
    if (wanted && *wanted) {
        while (chosen < count && !text_matches(names[chosen], wanted))
            chosen++;
        if (chosen == count && cell_to_count(wanted, &number) && number > 0)
            chosen = number - 1;
        if (chosen >= count)
            return fail_field(error, "sheet", "sheet: %s has no worksheet \"%s\". It has %s.",
                              reader->file.name, wanted, list);
    } else if (count > 1) {
        chosen = reader->first_visible < count ? reader->first_visible : 0;
        report_note(report, "%s has the worksheets %s; \"%s\" was read.", reader->file.name, list,
                    names[chosen]);
    }
    reader->workbook->member = reader->parts->pdata[chosen];
    return true;
}

bool workbook_read(InputFile file, const ReadOptions *options, Report *report, Workbook *workbook,
                   GError **error) {
    *workbook = (Workbook){.strings = g_ptr_array_new(),
                           .date_styles = g_byte_array_new(),
                           .text = g_string_chunk_new(1 << 16)};
    g_autoptr(GHashTable) members = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) date_formats = g_hash_table_new(nullptr, nullptr);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    g_autoptr(GString) text = g_string_new(nullptr);
    Reader reader = {file,
                     options->limits.unpacked_bytes,
                     workbook,
                     members,
                     names,
                     parts,
                     .first_visible = G_MAXSIZE,
                     .date_formats = date_formats,
                     .cell = {text}};
    return parse(&reader, "xl/_rels/workbook.xml.rels", LARGEST_INDEX,
                 (XmlHandlers){start_relation}, error) &&
           parse(&reader, "xl/workbook.xml", LARGEST_INDEX, (XmlHandlers){start_listing}, error) &&
           choose(&reader, options->worksheet, report, error) &&
           parse(&reader, reader.styles_member, LARGEST_INDEX, (XmlHandlers){start_style}, error) &&
           parse(&reader, reader.strings_member, MOST_HELD_BYTES / 2,
                 (XmlHandlers){start_string, end_string, add_to_string}, error);
}

void workbook_clear(Workbook *workbook) {
    g_ptr_array_unref(workbook->strings);
    g_byte_array_unref(workbook->date_styles);
    g_string_chunk_free(workbook->text);
}
