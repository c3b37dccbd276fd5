#include "tests/support/reading.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

enum { MOST_FILES = 8 };
static struct {
    int descriptor;
    char path[32];
} open_files[MOST_FILES];
static size_t open_count;

const char *memory_file(void) {
    assert_true(open_count < MOST_FILES);
    int descriptor = open_files[open_count].descriptor = memfd_create("test", MFD_CLOEXEC);
    char *path = open_files[open_count++].path;
    snprintf(path, sizeof open_files->path, "/proc/self/fd/%d", descriptor);
    return path;
}

const char *bytes_file(const void *bytes, size_t size) {
    const char *path = memory_file();
    assert_int_equal(write(open_files[open_count - 1].descriptor, bytes, size), size);
    return path;
}

const char *gzip_file(const char *text, size_t bytes_cut_off) {
    const char *path = memory_file();
    gzFile file = gzopen(path, "wb1");
    gzputs(file, text);
    gzclose(file);
    off_t size = lseek(open_files[open_count - 1].descriptor, 0, SEEK_END);
    assert_int_equal(truncate(path, size - (off_t)bytes_cut_off), 0);
    return path;
}

static InputFile input(const char *text, const char *path, const char *name, const char *field) {
    return (InputFile){text ? bytes_file(text, strlen(text)) : path, name, field};
}

static void describe_study(const Study *study, GString *out) {
    const Matrix *matrix = study->matrix;
    for (size_t s = 0; s < matrix->sample_count; s++)
        g_string_append_printf(out, "%s%s", s ? " " : "", matrix->samples[s]);
    for (size_t g = 0; g < matrix->gene_count; g++) {
        const Gene *gene = &matrix->genes[g];
        g_string_append_printf(out, "|%s", gene->name);
        if (strcmp(gene->id, gene->name) != 0)
            g_string_append_printf(out, "(%s)", gene->id);
        if (gene->symbol)
            g_string_append_printf(out, "=%s", gene->symbol);
        for (size_t s = 0; s < matrix->sample_count; s++)
            g_string_append_printf(out, " %.15g", matrix_row(matrix, g)[s]);
    }
    for (size_t c = 0; c < study->sheet->column_count; c++) {
        const SheetColumn *column = study->sheet->columns[c];
        g_string_append_printf(out, "|%s", column->name);
        for (size_t s = 0; s < matrix->sample_count; s++)
            g_string_append_printf(out, "%c%s", s ? ',' : ':',
                                   column->cells[s] ? column->cells[s] : "-");
    }
}

static void append_notes(const Report *report, GString *notes) {
    for (size_t i = 0; i < report->notes->len; i++)
        g_string_append_printf(notes, "%s\n", (const char *)report->notes->pdata[i]);
}

static bool try_reading(Files files, GString *outcome, GString *notes) {
    g_auto(Study) study = {};
    g_autoptr(Report) report = report_new();
    g_autoptr(GError) error = nullptr;
    g_autoptr(Control) control = control_new(2);
    bool read = study_read(input(files.matrix, files.matrix_path, "m.txt", "matrix"),
                           input(files.samples, files.samples_path, "s.txt", "samples"),
                           input(files.genes, nullptr, "g.txt", "genes"), &files.options,
                           task_whole(control), report, &study, &error);
    while (open_count > 0)
        close(open_files[--open_count].descriptor);
    if (!read) {
        const char *code = error->code == ERROR_INVALID     ? "invalid"
                           : error->code == ERROR_TOO_LARGE ? "too large"
                                                            : "other";
        g_string_printf(outcome, "%s %s: %s", code, error_field(error), error->message);
        return false;
    }
    describe_study(&study, outcome);
    append_notes(report, notes);
    append_notes(study.sheet_report, notes);
    return true;
}

void check_read(Files files, const char *expected, const char *note, const char *file, int line) {
    g_autoptr(GString) outcome = g_string_new(nullptr);
    g_autoptr(GString) notes = g_string_new(nullptr);
    if (!try_reading(files, outcome, notes) || strcmp(outcome->str, expected) != 0)
        check_failed(file, line, "%.400s\n    and not %s", outcome->str, expected);
    if (note)
        check_contains(notes->str, note, file, line);
}

void check_refused(Files files, const char *part, const char *file, int line) {
    g_autoptr(GString) outcome = g_string_new(nullptr);
    g_autoptr(GString) notes = g_string_new(nullptr);
    if (try_reading(files, outcome, notes))
        check_failed(file, line, "read as %.400s", outcome->str);
    check_contains(outcome->str, part, file, line);
}
