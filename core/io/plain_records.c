/* A sample sheet that is a plain table: a row for each sample or patient, or, as Firehose has it, a
 * column for each. */
#include <string.h>

#include "core/base/text.h"
#include "core/io/formats.h"
#include "core/io/labels.h"
#include "core/io/match.h"
#include "core/io/text_table.h"
#include "core/io/vocabulary.h"

static size_t samples_named(const Matcher *matcher, const Row *row) {
    return matcher_count(matcher, (const char *const *)row->cells, row->extent);
}

static bool names_a_sample(const Row *row, const void *matcher) {
    return samples_named(matcher, row) > 0;
}

static Sheet *by_rows(Table *table, const TextTable *text, GError **error) {
    const GPtrArray *rows = text->rows;
    g_autoptr(GPtrArray) places = g_ptr_array_new_with_free_func(g_free);
    size_t short_rows = 0, first_short = 0;
    for (size_t r = 0; r < rows->len; r++) {
        const Row *row = row_at(rows, r);
        g_ptr_array_add(places, g_strdup_printf("line %zu", row->line));
        if (row->count < text->column_count && short_rows++ == 0)
            first_short = row->line;
    }
    if (short_rows > 0 && !source_is_workbook(table->source))
        report_note(table->report,
                    "%s: the last cells are missing in %zu row%s, first in line %zu, and were "
                    "taken as empty.",
                    table->name, short_rows, plural(short_rows), first_short);
    if (!text->header)
        report_note(table->report, "%s has no header, so its columns go by their numbers.",
                    table->name);
    g_autoptr(Sheet) records = sheet_new((const char *const *)places->pdata, rows->len);
    for (size_t c = 0; c < text->column_count; c++) {
        const char *name = text_table_name(text, c);
        bool is_empty = !*name;
        for (size_t r = 0; r < rows->len && is_empty; r++)
            is_empty = !*row_cell(row_at(rows, r), c);
        if (is_empty)
            continue;
        g_autofree char *numbered = g_strdup_printf("column %zu", c + 1);
        SheetColumn *column =
            add_label_column(table, records, *name || c == 0 ? name : numbered, error);
        if (!column)
            return nullptr;
        for (size_t r = 0; r < rows->len; r++)
            set_label(records, column, r, row_cell(row_at(rows, r), c));
    }
    return g_steal_pointer(&records);
}

static bool is_matrix(const TextTable *text) {
    enum { MOST_NUMERIC_LABELS = 10 };
    Tally tally = tally_column(text->rows, 0, text->column_count - 1);
    return tally.numbers > MOST_NUMERIC_LABELS && tally.texts <= 1;
}

static Sheet *by_columns(Table *table, const TextTable *text, const Row *names, GError **error) {
    if (is_matrix(text)) {
        fail(error, ERROR_INVALID,
             "%s looks like an expression matrix, not a sample sheet. A sheet has a row for each "
             "sample, with its name and its stage.",
             table->name);
        return nullptr;
    }
    g_autoptr(Sheet) records = records_new(table, text->column_count, "column", error);
    if (!records)
        return nullptr;
    SheetColumn *key = sheet_add_column(records, "sample");
    for (size_t c = 1; c < text->column_count; c++)
        set_label(records, key, c, text->header ? text_table_name(text, c) : row_cell(names, c));
    for (size_t r = 0; r < text->rows->len; r++) {
        const Row *row = row_at(text->rows, r);
        if (row == names || text_matches(row->cells[0], "Composite Element REF"))
            continue;
        SheetColumn *column = add_label_column(table, records, row->cells[0], error);
        if (!column)
            return nullptr;
        for (size_t c = 1; c < text->column_count; c++)
            set_label(records, column, c, row_cell(row, c));
    }
    report_note(table->report, "%s has a column for each sample, and was read so.", table->name);
    return g_steal_pointer(&records);
}

static bool names_run_across(const Matcher *matcher, const TextTable *text, const Row *top) {
    size_t across = samples_named(matcher, top);
    g_autofree const char **cells = g_new(const char *, text->rows->len);
    for (size_t c = 0; c < text->column_count && across > 1; c++) {
        for (size_t r = 0; r < text->rows->len; r++)
            cells[r] = row_cell(row_at(text->rows, r), c);
        if (matcher_count(matcher, cells, text->rows->len) >= across)
            return false;
    }
    return across > 1;
}

Sheet *read_plain_records(Table *table, const char *const *samples, size_t sample_count,
                          GError **error) {
    g_autoptr(Matcher) matcher = matcher_new(samples, sample_count);
    g_auto(TextTable) text = {};
    if (!text_table_read(table, names_a_sample, matcher, &text, error) ||
        !table_check_rows(table, text.rows, error))
        return nullptr;
    const Row *top = text.header ? text.header : row_at(text.rows, 0);
    return names_run_across(matcher, &text, top) ? by_columns(table, &text, top, error)
                                                 : by_rows(table, &text, error);
}
