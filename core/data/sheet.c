#include "core/data/sheet.h"

#include <string.h>

#include "core/base/text.h"

Sheet *sheet_new(const char *const *samples, size_t sample_count) {
    Sheet *sheet = g_new0(Sheet, 1);
    sheet->text = g_string_chunk_new(4096);
    sheet->sample_count = sample_count;
    sheet->samples = g_new(const char *, sample_count);
    for (size_t s = 0; s < sample_count; s++)
        sheet->samples[s] = g_string_chunk_insert(sheet->text, samples[s]);
    return sheet;
}

void sheet_free(Sheet *sheet) {
    if (!sheet)
        return;
    for (size_t c = 0; c < sheet->column_count; c++) {
        g_free(sheet->columns[c]->cells);
        g_free(sheet->columns[c]);
    }
    g_free(sheet->columns);
    g_free(sheet->samples);
    g_string_chunk_free(sheet->text);
    g_free(sheet);
}

SheetColumn *sheet_add_column(Sheet *sheet, const char *name) {
    SheetColumn *column = g_new(SheetColumn, 1);
    column->name = g_string_chunk_insert(sheet->text, name);
    column->cells = g_new0(const char *, sheet->sample_count);
    sheet->columns = g_renew(SheetColumn *, sheet->columns, sheet->column_count + 1);
    sheet->columns[sheet->column_count++] = column;
    return column;
}

void sheet_set(Sheet *sheet, SheetColumn *column, size_t sample, const char *value) {
    column->cells[sample] = value ? g_string_chunk_insert_const(sheet->text, value) : nullptr;
}

const SheetColumn *sheet_find(const Sheet *sheet, const char *name) {
    for (size_t c = 0; c < sheet->column_count; c++)
        if (strcmp(sheet->columns[c]->name, name) == 0)
            return sheet->columns[c];
    for (size_t c = 0; c < sheet->column_count; c++)
        if (text_matches(sheet->columns[c]->name, name))
            return sheet->columns[c];
    return nullptr;
}

const SheetColumn *sheet_find_any(const Sheet *sheet, const char *const *names) {
    const SheetColumn *column = nullptr;
    for (; *names && !column; names++)
        column = sheet_find(sheet, *names);
    return column;
}

char *sheet_list_columns(const Sheet *sheet) {
    g_autofree const char **names = g_new(const char *, sheet->column_count);
    for (size_t c = 0; c < sheet->column_count; c++)
        names[c] = sheet->columns[c]->name;
    return text_list(names, sheet->column_count, 30);
}

const SheetColumn *sheet_require(const Sheet *sheet, const char *name, const char *field,
                                 GError **error) {
    const SheetColumn *column = sheet_find(sheet, name);
    if (column)
        return column;
    g_autofree char *list = sheet_list_columns(sheet);
    fail_field(error, field, "%s: the sample sheet has no column \"%s\". Its columns: %s.", field,
               name, list);
    return nullptr;
}

GArray *sheet_levels(const Sheet *sheet, const SheetColumn *column) {
    GArray *levels = g_array_new(FALSE, FALSE, sizeof(Level));
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t s = 0; s < sheet->sample_count; s++) {
        Level level = {column->cells[s], 0};
        if (!level.value)
            continue;
        void *place;
        if (!g_hash_table_lookup_extended(places, level.value, nullptr, &place)) {
            place = GSIZE_TO_POINTER(levels->len);
            g_hash_table_insert(places, (void *)level.value, place);
            g_array_append_val(levels, level);
        }
        g_array_index(levels, Level, GPOINTER_TO_SIZE(place)).count++;
    }
    return levels;
}
