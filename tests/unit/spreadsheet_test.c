/* Reading workbooks, and exports that are safe to open in a spreadsheet. */
#include <glib/gstdio.h>
#include <unistd.h>

#include "core/io/export.h"
#include "core/io/xml_part.h"
#include "tests/support/reading.h"
#include "tests/support/zip.h"

#define TEXT(text) "<c t='inlineStr'><is><t>" text "</t></is></c>"
#define NUMBER(number) "<c><v>" #number "</v></c>"
#define HEADER "<row>" TEXT("gene") TEXT("a") TEXT("b") "</row>"
#define ROW "<row>" TEXT("x") NUMBER(1) NUMBER(2) "</row>"

static const char *workbook(WorkbookParts parts) {
    const char *path = memory_file();
    assert_true(write_workbook(path, parts));
    return path;
}

static const char *worksheet(const char *rows) {
    return workbook((WorkbookParts){rows});
}

TEST(cells_are_read_where_they_stand) {
    WorkbookParts parts = {
        .rows = "<row r='1'>" TEXT("A title") "</row><row r='3'>" TEXT("gene") TEXT("a")
            TEXT("b") "</row>"
                      "<x:row r='4'><x:c r='A4' t='s'><x:v>1</x:v></x:c><c "
                      "r='C4'><f>1+1</f><v>2</v></c></x:row>"
                      "<row><c s='1'><v>44256</v></c><c s='2'><v>1.1000000000000001</v></c></row>"
                      "<row><c t='s'><v>0</v></c><c t='e'><v>#N/A</v></c>" TEXT(" 3.5") "</row>",
        .strings = "<si><t>\"q\"_x000D_\nr</t></si>"
                   "<si><r><t>TP</t></r><r><t>53</t></r><rPh><t>no</t></rPh></si>",
        .styles = "<numFmt numFmtId='170' formatCode='d\\-mmm'/>"
                  "<numFmt numFmtId='171' formatCode='[Red]0.0&quot; days&quot;'/>"
                  "<cellStyleXfs><xf numFmtId='14'/></cellStyleXfs>"
                  "<cellXfs><xf numFmtId='0'/><xf numFmtId='170'/><xf numFmtId='171'/></cellXfs>"};
    assert_read("a b|TP53 nan 2|2021-03-01 1.1 nan|\"q\" r nan 3.5", "turned into dates",
                .matrix_path = workbook(parts));
}

TEST(a_workbook_can_be_the_sample_sheet) {
    const char *rows = "<row>" TEXT("sample") TEXT("stage")
        TEXT("dead") "</row>"
                     "<row>" NUMBER(7) NUMBER(1.1000000000000001) "<c t='b'><v>1</v></c></row>"
                                                                  "<row>" TEXT("b")
                                                                      TEXT("II") "</row>";
    assert_read("007 b|x 1 2|stage:1.1,II|dead:TRUE,-", nullptr, "g,007,b\nx,1,2\n",
                .samples_path = worksheet(rows), .options.worksheet = "data");
}

TEST(worksheets_are_chosen_by_name_or_number) {
    assert_read("a b|x 1 2", "\"data\" was read", .matrix_path = worksheet(HEADER ROW));
    assert_read("a b|x 1 2", nullptr, .matrix_path = worksheet(HEADER ROW),
                .options.worksheet = "2");
    assert_refused("Choose another worksheet with `sheet`", .matrix_path = worksheet(HEADER ROW),
                   .options.worksheet = "EMPTY");
    assert_refused("no worksheet \"3\". It has \"empty\", \"data\"",
                   .matrix_path = worksheet(HEADER ROW), .options.worksheet = "3");
}

TEST(damaged_workbooks_are_refused) {
    assert_refused("m.txt, row 3: gene \"y\", column 2 (\"a\"): \"#DIV/0!\"",
                   .matrix_path = worksheet(HEADER ROW "<row>" TEXT(
                       "y") "<c t='e'><v>#DIV/0!</v></c>" NUMBER(1) "</row>"));
    assert_refused("row 2, column 1: a formula has no stored result",
                   .matrix_path = worksheet(HEADER "<row><c><f>A1</f></c></row>"));
    assert_refused("text is missing", .matrix_path = worksheet("<row><c t='s'><v>5</v></c></row>"));
    assert_refused("out of place", .matrix_path = worksheet("<row><c r='B1'/><c r='A1'/></row>"));
    assert_refused("damaged or cut-off", .matrix_path = worksheet(HEADER "<row>"));
    assert_refused("no .xlsx workbook", .matrix_path = workbook((WorkbookParts){.listing = ""}));
    const char *path = worksheet(HEADER ROW);
    assert_int_equal(truncate(path, 600), 0);
    assert_refused("damaged or cut-off", .matrix_path = path);
}

TEST(workbook_bombs_are_refused) {
    g_autofree char *filler = g_strnfill(1 << 22, ' ');
    assert_refused("too large matrix: m.txt unpacks", .matrix_path = worksheet(filler),
                   .options.limits.unpacked_bytes = 1 << 20);
    g_autofree char *tag = g_strconcat("<row", filler, "/>", nullptr);
    assert_refused("a tag has no end", .matrix_path = worksheet(tag));
    g_autofree char *string = g_strdup_printf("<si><t>%.100000s</t></si>", filler);
    g_autoptr(GString) rows = g_string_new(nullptr);
    for (int i = 0; i < 1000; i++)
        g_string_append(rows, "<row><c t='s'><v>0</v></c></row>");
    assert_refused("too large", .matrix_path = workbook((WorkbookParts){rows->str, string}));
}

static const Column columns[] = {
    {"gene", COLUMN_GENE}, {"profile", COLUMN_PROFILE}, {"r", COLUMN_NUMBER}};

static void assert_exported(ExportFormat format, const char *gene, double r, const char *expected) {
    g_autoptr(GString) out = g_string_new(nullptr);
    export_row(out, format, columns, 3, (Cell[]){{gene}, {"-1.0"}, number_cell(r)});
    assert_string_equal(out->str, expected);
}

TEST(no_exported_text_runs_as_a_formula) {
    assert_exported(EXPORT_TSV, "HLA-A", -0.5, "HLA-A\t-1.0\t-0.5\n");
    assert_exported(EXPORT_TSV, nullptr, NAN, "\t-1.0\t\n");
    assert_exported(EXPORT_TSV, "=1+1", -INFINITY, "'=1+1\t-1.0\t-Inf\n");
    assert_exported(EXPORT_TSV, " +A1", 1e-7, "' +A1\t-1.0\t1e-07\n");
    assert_exported(EXPORT_TSV, "\"=A1\"", 1, "\"\"\"'=A1\"\"\"\t-1.0\t1\n");
    assert_exported(EXPORT_TSV, "\t=A1", 1, "\"'\t'=A1\"\t-1.0\t1\n");
    assert_exported(EXPORT_CSV, "@x,y", 1, "\"'@x,y\",-1.0,1\n");
    assert_exported(EXPORT_CSV, "x;-A1", 1, "\"x;'-A1\",-1.0,1\n");
    assert_exported(EXPORT_TSV, "x,=A1", 1, "x,'=A1\t-1.0\t1\n");
}

typedef struct {
    size_t given, count;
    Cell cells[3];
} RowList;

static const Cell *next_row(void *source, [[maybe_unused]] GError **error) {
    RowList *rows = source;
    rows->cells[2].number = -(double)++rows->given;
    return rows->given <= rows->count ? rows->cells : nullptr;
}

static void count_element(void *counts, const char *element, const char **attributes,
                          [[maybe_unused]] GError **error) {
    ((size_t *)counts)[0] += strcmp(element, "f") == 0;
    ((size_t *)counts)[1] += strcmp(xml_attribute(attributes, "t"), "inlineStr") == 0;
}

static char *exported_workbook(const Column *chosen, size_t column_count, RowList rows) {
    g_autoptr(GError) error = nullptr;
    char *path = nullptr;
    close(g_file_open_tmp("export-XXXXXX", &path, nullptr));
    assert_ok(export_workbook(path, "a/b", chosen, column_count, next_row, &rows, &error), error);
    return path;
}

TEST(exported_workbooks_keep_text_as_text) {
    g_autofree char *path = exported_workbook(columns, 3, (RowList){0, 2, {{"=SEPT2"}, {"1.0"}}});
    size_t counts[2] = {};
    g_autoptr(GError) error = nullptr;
    g_autoptr(XmlPart) part =
        xml_part_open((InputFile){path, "x"}, "xl/worksheets/sheet1.xml", G_MAXSIZE,
                      (XmlHandlers){count_element}, counts, &error);
    while (xml_part_advance(part, &error)) {
    }
    assert_int_equal(counts[0], 0);
    assert_int_equal(counts[1], 3 + 2 * 2);
    assert_read("profile r|=SEPT2 1 -1|=SEPT2~2(=SEPT2) 1 -2", nullptr, .matrix_path = path);
    g_remove(path);
}

TEST(rows_past_a_worksheet_go_on_the_next) {
    static const Column named[] = {{"gene", COLUMN_GENE}, {"b", COLUMN_TEXT}, {"r", COLUMN_NUMBER}};
    g_autofree char *path = exported_workbook(named, 3, (RowList){0, 1048576});
    assert_read("b r|unnamed nan -1048576", nullptr, .matrix_path = path,
                .options.worksheet = "a_b 2");
    g_remove(path);
}

TEST(every_short_text_comes_back_from_its_export) {
    const char alphabet[] = "a'= \",\t\n";
    g_autoptr(GString) text = g_string_new(nullptr);
    for (int number = 0; number < 1 << 15; number++) {
        char gene[6] = {};
        for (int i = 0, rest = number; i == 0 || rest; i++, rest /= 8)
            gene[i] = alphabet[rest % 8];
        g_autoptr(GString) out = g_string_new(nullptr);
        export_row(out, EXPORT_TSV, columns, 2, (Cell[]){{gene}, {"next"}});
        assert_string_equal(export_read_cell(out->str, out->str + out->len, text), "\tnext\n");
        assert_string_equal(text->str, gene);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cells_are_read_where_they_stand),
        cmocka_unit_test(a_workbook_can_be_the_sample_sheet),
        cmocka_unit_test(worksheets_are_chosen_by_name_or_number),
        cmocka_unit_test(damaged_workbooks_are_refused),
        cmocka_unit_test(workbook_bombs_are_refused),
        cmocka_unit_test(no_exported_text_runs_as_a_formula),
        cmocka_unit_test(every_short_text_comes_back_from_its_export),
        cmocka_unit_test(exported_workbooks_keep_text_as_text),
        cmocka_unit_test(rows_past_a_worksheet_go_on_the_next),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
