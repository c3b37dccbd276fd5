#include "core/io/study.h"

#include <math.h>
#include <string.h>

#include "core/base/text.h"
#include "core/io/formats.h"
#include "core/io/gene_names.h"
#include "core/io/labels.h"
#include "core/io/match.h"

void study_clear(Study *study) {
    g_clear_pointer(&study->matrix, matrix_free);
    g_clear_pointer(&study->sheet, sheet_free);
    g_clear_pointer(&study->sheet_report, report_free);
}

static bool check_sample_names(const Matrix *matrix, const char *source, const char *hint,
                               GError **error) {
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t s = 0; s < matrix->sample_count; s++) {
        const char *name = matrix->samples[s];
        if (!name || !name[strspn(name, " \t")])
            return fail(error, ERROR_INVALID, "%s: sample %zu has no name. Give it one.", source,
                        s + 1);
        size_t earlier = GPOINTER_TO_SIZE(g_hash_table_lookup(places, name));
        if (earlier > 0)
            return fail(error, ERROR_INVALID,
                        "%s has the sample \"%.60s\" twice, as samples %zu and %zu. Give each "
                        "sample a name of its own%s.",
                        source, name, earlier, s + 1, hint);
        g_hash_table_insert(places, (void *)name, GSIZE_TO_POINTER(s + 1));
    }
    return true;
}

/* Adds the columns of `other` whose names the sheet does not have. */
static void add_columns(Sheet *sheet, const Sheet *other) {
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    for (size_t c = 0; c < sheet->column_count; c++)
        g_hash_table_add(names, text_key(sheet->columns[c]->name));
    for (size_t c = 0; c < other->column_count; c++) {
        g_autofree char *key = text_key(other->columns[c]->name);
        if (g_hash_table_contains(names, key))
            continue;
        SheetColumn *column = sheet_add_column(sheet, other->columns[c]->name);
        for (size_t s = 0; s < sheet->sample_count; s++)
            sheet_set(sheet, column, s, other->columns[c]->cells[s]);
    }
}

/* R and pandas number the repeats of a name: normal, normal.1, normal.2. */
static char *header_stage(const char *name, GHashTable *earlier) {
    const char *dot = strrchr(name, '.');
    size_t number;
    g_autofree char *stem = dot ? g_strndup(name, dot - name) : nullptr;
    bool is_repeat = stem && g_ascii_isalpha(*stem) && cell_to_count(dot + 1, &number) &&
                     g_hash_table_contains(earlier, stem);
    return is_repeat ? g_steal_pointer(&stem) : g_strdup(name);
}

static void take_stages_from_header(Study *study) {
    Matrix *matrix = study->matrix;
    g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    g_autoptr(GPtrArray) stages = g_ptr_array_new_with_free_func(g_free);
    for (size_t s = 0; s < matrix->sample_count; s++) {
        char *stage = header_stage(matrix->samples[s], counts);
        size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(counts, stage)) + 1;
        g_hash_table_insert(counts, g_strdup(stage), GSIZE_TO_POINTER(count));
        g_autofree char *name = g_strdup_printf("%s_%zu", stage, count);
        matrix->samples[s] = matrix_text(matrix, name);
        g_ptr_array_add(stages, stage);
    }
    g_autoptr(Sheet) own = study->sheet;
    study->sheet = sheet_new(matrix->samples, matrix->sample_count);
    SheetColumn *column = sheet_add_column(study->sheet, "stage");
    for (size_t s = 0; s < matrix->sample_count; s++)
        set_label(study->sheet, column, s, stages->pdata[s]);
    add_columns(study->sheet, own);
}

static bool read_matrix(Table *table, Task task, Study *study, GError **error) {
    bool read = is_gct(table)          ? read_gct(table, task, study, error)
                : is_geo_series(table) ? read_geo_series(table, task, study, error)
                : is_geo_soft(table)   ? read_geo_soft(table, task, study, error)
                : is_res(table, error) ? read_res(table, task, study, error)
                                       : !*error && read_plain_matrix(table, task, study, error);
    if (!read)
        return false;
    find_symbols_in_ids(study->matrix);
    if (table->options.header_is_stage)
        take_stages_from_header(study);
    return check_sample_names(study->matrix, table->name,
                              "; or, if the header holds the stages, set `header_is_stage` to true",
                              error);
}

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

static void note_empty_samples(const Matrix *matrix, Report *report) {
    g_autoptr(GPtrArray) empty = g_ptr_array_new();
    for (size_t s = 0; s < matrix->sample_count; s++) {
        size_t g = 0;
        while (g < matrix->gene_count && isnan(matrix_row(matrix, g)[s]))
            g++;
        if (g == matrix->gene_count)
            g_ptr_array_add(empty, (void *)matrix->samples[s]);
    }
    g_autofree char *list = text_list((const char *const *)empty->pdata, empty->len, 10);
    if (empty->len > 0)
        report_note(report, "Samples that have no values (%u): %s.", empty->len, list);
}

bool study_finish(Study *study, Report *report, GError **error) {
    Matrix *matrix = study->matrix;
    if (!check_sample_names(matrix, "The matrix", "", error))
        return blame_field(error, "samples");
    if (!study->sheet)
        study->sheet = sheet_new(matrix->samples, matrix->sample_count);
    if (!study->sheet_report)
        study->sheet_report = report_new();
    name_genes(matrix, report);
    note_empty_samples(matrix, report);
    finish_labels(study->sheet, study->sheet_report);
    return true;
}

static bool read_files(InputFile matrix, InputFile samples, InputFile genes, ReadOptions options,
                       Task task, Report *report, Study *study, GError **error) {
    g_autoptr(GError) failure = nullptr;
    g_autoptr(Table) table = table_open(matrix, &options, report, &failure);
    if (!table || !read_matrix(table, task, study, &failure))
        return pass_on_failure(matrix, g_steal_pointer(&failure), error);
    if (source_is_workbook(table->source))
        options.worksheet = nullptr;
    if (samples.path) {
        g_autoptr(Table) labels = table_open(samples, &options, study->sheet_report, &failure);
        Sheet *sheet = labels ? read_sheet(labels, study->matrix->samples,
                                           study->matrix->sample_count, study, &failure)
                              : nullptr;
        if (!sheet)
            return pass_on_failure(samples, g_steal_pointer(&failure), error);
        put_sheet_first(study, sheet, &options);
        if (source_is_workbook(labels->source))
            options.worksheet = nullptr;
    }
    g_autoptr(Table) symbols = genes.path ? table_open(genes, &options, report, &failure) : nullptr;
    if (failure || (symbols && !read_genes_file(symbols, study->matrix, &failure)))
        return pass_on_failure(genes, g_steal_pointer(&failure), error);
    return true;
}

bool study_read(InputFile matrix, InputFile samples, InputFile genes, const ReadOptions *options,
                Task task, Report *report, Study *study, GError **error) {
    *study = (Study){.sheet_report = report_new()};
    if (read_files(matrix, samples, genes, *options, task, report, study, error) &&
        study_finish(study, report, error))
        return true;
    study_clear(study);
    return false;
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
