#include "tests/fuzz/fuzz.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Such as an error that is set twice. */
__attribute__((constructor)) static void abort_on_warnings(void) {
    g_log_set_always_fatal(G_LOG_LEVEL_WARNING | G_LOG_LEVEL_CRITICAL);
}

GStrv fuzz_lines(const uint8_t *data, size_t size, int most) {
    g_autofree char *text = g_strndup((const char *)data, size);
    return g_strsplit(text ? text : "", "\n", most);
}

InputFile fuzz_file(int slot, const void *data, size_t size) {
    static int descriptors[2];
    static char paths[2][32];
    if (!descriptors[slot]) {
        descriptors[slot] = memfd_create("input", 0);
        snprintf(paths[slot], sizeof paths[slot], "/proc/self/fd/%d", descriptors[slot]);
    }
    if (ftruncate(descriptors[slot], 0) != 0 ||
        pwrite(descriptors[slot], data, size, 0) != (ssize_t)size)
        g_error("could not write the input");
    return (InputFile){paths[slot], "input", "file"};
}

ReadOptions fuzz_options(size_t size) {
    return (ReadOptions){.encoding = size % 16 == 1   ? "UTF-16"
                                     : size % 16 == 2 ? "latin1"
                                                      : nullptr,
                         .stage_column = size % 16 == 3 ? "group" : nullptr,
                         .samples_in_rows = size % 5 == 0,
                         .header_is_stage = size % 7 == 0,
                         .limits = {1 << 20, 1 << 12, 500, 200, 20000}};
}

void fuzz_check_refusal(const GError *error) {
    g_assert(error && error_field(error));
    g_assert(error->code == ERROR_INVALID || error->code == ERROR_TOO_LARGE);
}

void fuzz_check_text(const char *text) {
    g_assert(!text || (*text && g_utf8_validate(text, -1, nullptr)));
}

static void check_study(const Study *study) {
    const Matrix *matrix = study->matrix;
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_assert(matrix->gene_count > 0 && matrix->sample_count > 0);
    g_assert(study->sheet->sample_count == matrix->sample_count);
    for (size_t g = 0; g < matrix->gene_count; g++) {
        fuzz_check_text(matrix->genes[g].name);
        fuzz_check_text(matrix->genes[g].symbol);
        g_assert(g_hash_table_add(names, (void *)matrix->genes[g].name));
        for (size_t s = 0; s < matrix->sample_count; s++)
            g_assert(!isinf(matrix_row(matrix, g)[s]));
    }
    for (size_t s = 0; s < matrix->sample_count; s++)
        fuzz_check_text(matrix->samples[s]);
    g_hash_table_remove_all(names);
    for (size_t c = 0; c < study->sheet->column_count; c++) {
        const SheetColumn *column = study->sheet->columns[c];
        fuzz_check_text(column->name);
        g_assert(g_hash_table_add(names, (void *)column->name));
        for (size_t s = 0; s < matrix->sample_count; s++)
            fuzz_check_text(column->cells[s]);
    }
}

static void check_notes(const Report *report) {
    for (size_t i = 0; i < report->notes->len; i++)
        fuzz_check_text(report->notes->pdata[i]);
}

void fuzz_study(InputFile matrix, InputFile samples, InputFile genes, ReadOptions options) {
    g_auto(Study) study = {};
    g_autoptr(Report) report = report_new();
    g_autoptr(GError) error = nullptr;
    if (!study_read(matrix, samples, genes, &options, (Task){}, report, &study, &error)) {
        fuzz_check_refusal(error);
        return;
    }
    g_assert(!error);
    check_study(&study);
    check_notes(report);
    check_notes(study.sheet_report);
}

void fuzz_companion(const uint8_t *data, size_t size, bool is_sheet) {
    static const char matrix[] = "gene,a,X1.b,d/GSM1.CEL,TCGA-AA-0001-01A\n"
                                 "p,1,2,3,4\nENSG01.2,5,6,7,8\n";
    ReadOptions options = fuzz_options(size);
    InputFile file = fuzz_file(1, data, size), none = {};
    fuzz_study(fuzz_file(0, matrix, strlen(matrix)), is_sheet ? file : none, is_sheet ? none : file,
               (ReadOptions){.stage_column = options.stage_column, .limits = options.limits});
}
