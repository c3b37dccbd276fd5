#include "core/io/study.h"

#include <math.h>
#include <string.h>

#include "core/base/text.h"
#include "core/io/formats.h"
#include "core/io/gene_names.h"
#include "core/io/labels.h"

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

static void note_empty_samples(const Matrix *matrix, Report *report) {
    g_autoptr(GPtrArray) empty = g_ptr_array_new();
    for (size_t s = 0; s < matrix->sample_count; s++) {
        size_t g = 0;
        while (g < matrix->gene_count && isnan(matrix_row(matrix, g)[s]))
            g++;
        if (g == matrix->gene_count)
            g_ptr_array_add(empty, (void *)matrix->samples[s]);
    }
    g_autofree char *list = text_list_of(empty, 10);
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
        if (!labels || !read_sheet_file(labels, study, &failure))
            return pass_on_failure(samples, g_steal_pointer(&failure), error);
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
