/* Reads a sample sheet of any format, and sets it beside what the matrix file said. */
#include "core/io/barcode_columns.h"
#include "core/io/formats.h"
#include "core/io/labels.h"
#include "core/io/match.h"

static Sheet *read_records(Table *table, const char *const *samples, size_t sample_count,
                           GError **error) {
    return is_geo_series(table) ? read_geo_series_records(table, error)
           : is_geo_soft(table) ? read_geo_soft_records(table, error)
                                : read_plain_records(table, samples, sample_count, error);
}

static bool names_any(const Sheet *records, const char *const *names, size_t count, size_t least) {
    g_autoptr(Matcher) matcher = matcher_new(names, count);
    for (size_t c = 0; c < records->column_count; c++)
        if (matcher_count(matcher, records->columns[c]->cells, records->sample_count) >= least)
            return true;
    return false;
}

/* For a sheet that shares no names with the matrix's header: it may use the titles that GEO gives
 * the samples, or show that the matrix lies on its side. */
static Sheet *join_otherwise(const Table *table, const Sheet *records, const Study *study,
                             GError **error) {
    const Matrix *matrix = study->matrix;
    const SheetColumn *titles = sheet_find(study->sheet, "title");
    for (size_t s = 0; titles && s < matrix->sample_count; s++)
        titles = titles->cells[s] ? titles : nullptr;
    if (titles && names_any(records, titles->cells, matrix->sample_count, 1)) {
        g_clear_error(error);
        g_autoptr(Sheet) titled =
            join_records(table, records, titles->cells, matrix->sample_count, error);
        if (!titled)
            return nullptr;
        report_note(table->report, "%s names the samples by their titles.", table->name);
        Sheet *sheet = sheet_new(matrix->samples, matrix->sample_count);
        add_columns(sheet, titled);
        return sheet;
    }
    size_t count = MIN(matrix->gene_count, table->options.limits.samples);
    g_autofree const char **ids = g_new(const char *, count);
    for (size_t g = 0; g < count; g++)
        ids[g] = matrix->genes[g].id;
    if (!table->options.samples_in_rows && names_any(records, ids, count, count / 2 + 1)) {
        g_clear_error(error);
        fail_orientation("The matrix", "the sample sheet names its rows, not its columns", error);
    }
    return nullptr;
}

/* `study` is nullptr for a matrix that is already stored. */
static Sheet *read_sheet(Table *table, const char *const *samples, size_t count, const Study *study,
                         GError **error) {
    if (is_cls(table, error))
        return read_cls(table, samples, count, error);
    g_autoptr(Sheet) records = *error ? nullptr : read_records(table, samples, count, error);
    if (!records)
        return nullptr;
    Sheet *sheet = join_records(table, records, samples, count, error);
    if (sheet || !study || names_any(records, samples, count, 1))
        return sheet;
    return join_otherwise(table, records, study, error);
}

/* The given sheet comes first. The matrix file's own columns follow, unless they would leave a
 * sheet of just names and labels without its default stage column. */
static void put_sheet_first(Study *study, Sheet *sheet, const ReadOptions *options) {
    g_autoptr(Sheet) own = study->sheet;
    study->sheet = sheet;
    if (own->column_count == 0)
        return;
    if (sheet->column_count == 1 && !options->stage_column && !sheet_find(sheet, "stage")) {
        report_note(
            study->sheet_report,
            "The sample sheet replaces what the matrix file says about the samples. To keep "
            "both, name `stage_column`.");
        return;
    }
    add_columns(sheet, own);
    report_note(study->sheet_report, "The sample sheet adds to what the matrix file says about the "
                                     "samples, and wins where both have a column.");
}

bool read_sheet_file(Table *table, Study *study, GError **error) {
    const Matrix *matrix = study->matrix;
    Sheet *sheet = read_sheet(table, matrix->samples, matrix->sample_count, study, error);
    if (sheet)
        put_sheet_first(study, sheet, &table->options);
    return sheet;
}

Sheet *sheet_read(InputFile file, const char *const *samples, size_t sample_count,
                  const ReadOptions *options, Report *report, GError **error) {
    GError *failure = nullptr;
    g_autoptr(Table) table = table_open(file, options, report, &failure);
    Sheet *sheet = table ? read_sheet(table, samples, sample_count, nullptr, &failure) : nullptr;
    if (sheet)
        finish_labels(sheet, report);
    else
        pass_on_failure(file, failure, error);
    return sheet;
}

bool sheet_stage_column(const Sheet *sheet, const char *wanted, const SheetColumn **column,
                        GError **error) {
    if (wanted)
        return (*column = sheet_require(sheet, wanted, "stage_column", error));
    *column = sheet_find(sheet, "stage");
    if (!*column && own_column_count(sheet) == 1)
        *column = sheet->columns[0];
    return true;
}
