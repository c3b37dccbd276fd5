#include "core/base/report.h"

Report *report_new(void) {
    Report *report = g_new(Report, 1);
    report->notes = g_ptr_array_new();
    report->exclusions = g_array_new(FALSE, FALSE, sizeof(Exclusion));
    report->text = g_string_chunk_new(4096);
    return report;
}

void report_free(Report *report) {
    if (!report)
        return;
    g_ptr_array_unref(report->notes);
    g_array_unref(report->exclusions);
    g_string_chunk_free(report->text);
    g_free(report);
}

void report_note(Report *report, const char *format, ...) {
    if (!report)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *raw = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *valid = g_utf8_make_valid(raw, -1);
    char *note = g_string_chunk_insert_const(report->text, valid);
    if (!g_ptr_array_find(report->notes, note, nullptr))
        g_ptr_array_add(report->notes, note);
}

void report_exclude(Report *report, const char *kind, const char *name, const char *reason) {
    if (!report)
        return;
    Exclusion exclusion = {g_string_chunk_insert_const(report->text, kind),
                           g_string_chunk_insert(report->text, name),
                           g_string_chunk_insert_const(report->text, reason)};
    g_array_append_val(report->exclusions, exclusion);
}
