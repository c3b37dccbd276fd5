#include "core/io/study.h"

#include <math.h>
#include <string.h>
#include <zlib.h>

#include "core/io/gmt.h"

static GPtrArray *read_rows(InputFile file, GError **error) {
    gzFile in = gzopen(file.path, "rb");
    if (!in) {
        fail_field(error, file.field, "Could not open %s.", file.name);
        return NULL;
    }
    GPtrArray *rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    g_autofree char *line = g_malloc(1 << 22);
    while (gzgets(in, line, 1 << 22)) {
        line[strcspn(line, "\r\n")] = '\0';
        if (*line)
            g_ptr_array_add(rows, g_strsplit_set(line, strchr(line, '\t') ? "\t" : ",", -1));
    }
    gzclose(in);
    if (rows->len == 0) {
        fail_field(error, file.field, "%s is empty.", file.name);
        g_clear_pointer(&rows, g_ptr_array_unref);
    }
    return rows;
}

void study_clear(Study *study) {
    g_clear_pointer(&study->matrix, matrix_free);
    g_clear_pointer(&study->sheet, sheet_free);
}

bool study_finish(Study *study, G_GNUC_UNUSED Report *report, G_GNUC_UNUSED GError **error) {
    Matrix *matrix = study->matrix;
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t g = 0; g < matrix->gene_count; g++) {
        Gene *gene = &matrix->genes[g];
        size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(seen, gene->id)) + 1;
        g_hash_table_insert(seen, (void *)gene->id, GSIZE_TO_POINTER(count));
        g_autofree char *name = g_strdup_printf("%s~%zu", gene->id, count);
        gene->name = count == 1 ? gene->id : matrix_text(matrix, name);
    }
    if (!study->sheet)
        study->sheet = sheet_new(matrix->samples, matrix->sample_count);
    return true;
}

Sheet *sheet_read(InputFile file, const char *const *samples, size_t sample_count,
                  G_GNUC_UNUSED const ReadOptions *options, G_GNUC_UNUSED Report *report,
                  GError **error) {
    g_autoptr(GPtrArray) rows = read_rows(file, error);
    if (!rows)
        return NULL;
    Sheet *sheet = sheet_new(samples, sample_count);
    for (char **name = (char **)rows->pdata[0] + 1; *name; name++)
        sheet_add_column(sheet, *name);
    for (size_t r = 1; r < rows->len; r++) {
        char **cells = rows->pdata[r];
        for (size_t s = 0; s < sample_count; s++)
            if (strcmp(cells[0], samples[s]) == 0)
                for (size_t c = 0; c < sheet->column_count && cells[c + 1]; c++)
                    if (*cells[c + 1] && strcmp(cells[c + 1], "NA") != 0)
                        sheet_set(sheet, sheet->columns[c], s, cells[c + 1]);
    }
    return sheet;
}

bool study_read(InputFile file, InputFile samples, InputFile genes, const ReadOptions *options,
                G_GNUC_UNUSED Task task, Report *report, Study *study, GError **error) {
    *study = (Study){0};
    g_autoptr(GPtrArray) rows = read_rows(file, error);
    if (!rows)
        return false;
    char **header = rows->pdata[0];
    Matrix *matrix = study->matrix = matrix_new(rows->len - 1, g_strv_length(header) - 1, error);
    if (!matrix)
        return false;
    for (size_t s = 0; s < matrix->sample_count; s++)
        matrix->samples[s] = matrix_text(matrix, header[s + 1]);
    g_autoptr(GPtrArray) names = genes.path ? read_rows(genes, error) : g_ptr_array_new();
    if (!names)
        return false;
    g_autoptr(GHashTable) symbols = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t r = 1; r < names->len; r++) {
        char **cells = names->pdata[r];
        if (cells[1] && *cells[1])
            g_hash_table_insert(symbols, cells[0], cells[1]);
    }
    for (size_t g = 0; g < matrix->gene_count; g++) {
        char **cells = rows->pdata[g + 1];
        if (g_strv_length(cells) != matrix->sample_count + 1)
            return fail_field(error, file.field, "%s, line %zu is ragged.", file.name, g + 2);
        matrix->genes[g].id = matrix_text(matrix, cells[0]);
        matrix->genes[g].symbol = matrix_text(matrix, g_hash_table_lookup(symbols, cells[0]));
        for (size_t s = 0; s < matrix->sample_count; s++) {
            char *end;
            double value = g_ascii_strtod(cells[s + 1], &end);
            matrix_row(matrix, g)[s] = end == cells[s + 1] ? NAN : value;
        }
    }
    if (samples.path && !(study->sheet = sheet_read(samples, matrix->samples, matrix->sample_count,
                                                    options, report, error)))
        return false;
    return study_finish(study, report, error);
}

bool sheet_stage_column(const Sheet *sheet, const char *wanted, const SheetColumn **column,
                        GError **error) {
    if (wanted)
        return (*column = sheet_require(sheet, wanted, "stage_column", error));
    *column = sheet->column_count == 1 ? sheet->columns[0] : sheet_find(sheet, "stage");
    return true;
}

GPtrArray *gmt_read(InputFile file, G_GNUC_UNUSED const ReadOptions *options,
                    G_GNUC_UNUSED Report *report, GError **error) {
    g_autoptr(GPtrArray) rows = read_rows(file, error);
    if (!rows)
        return NULL;
    GPtrArray *sets = gene_sets_new();
    for (size_t r = 0; r < rows->len; r++) {
        char **cells = rows->pdata[r];
        if (cells[1])
            gene_sets_add(sets, cells[0], cells[1], g_strdupv(cells + 2));
    }
    return sets;
}
