#include "core/io/labels.h"

#include <string.h>

#include "core/base/text.h"
#include "core/io/barcode_columns.h"
#include "core/io/number.h"

enum { MOST_COLUMNS = 5000 };

Sheet *records_new(Table *table, size_t count, const char *unit, GError **error) {
    if (count > table->options.limits.rows) {
        table_fail_limit(table, table->options.limits.rows, "rows", error);
        return nullptr;
    }
    g_autoptr(GPtrArray) places = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < count; i++)
        g_ptr_array_add(places, g_strdup_printf("%s %zu", unit, i + 1));
    return sheet_new((const char *const *)places->pdata, count);
}

SheetColumn *add_label_column(Table *table, Sheet *sheet, const char *name, GError **error) {
    if (sheet->column_count >= MOST_COLUMNS) {
        table_fail_limit(table, MOST_COLUMNS, "columns about the samples", error);
        return nullptr;
    }
    if (!table_hold(table, sheet->sample_count * sizeof(char *), error))
        return nullptr;
    name = *name ? name : "unnamed";
    size_t length = strlen(name), last = 0;
    for (size_t c = 0; c < sheet->column_count; c++) {
        const char *other = sheet->columns[c]->name;
        size_t number = 1;
        if (strncmp(other, name, length) == 0 &&
            (!other[length] ||
             (other[length] == '~' && cell_to_count(other + length + 1, &number))))
            last = MAX(last, number);
    }
    g_autofree char *numbered = g_strdup_printf("%s~%zu", name, last + 1);
    return sheet_add_column(sheet, last ? numbered : name);
}

void add_columns(Sheet *sheet, const Sheet *other) {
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

/* "None" and "-" can be real labels, as of a treatment or a receptor. */
static bool is_missing_label(const char *text) {
    static const char *const words[] = {
        "--", "'--", "---", "[Not Available]", "[Not Applicable]", "[Not Evaluated]", "[Unknown]"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (*text == *words[i] && g_ascii_strcasecmp(text, words[i]) == 0)
            return true;
    return is_missing_word(text);
}

void set_label(Sheet *sheet, SheetColumn *column, size_t sample, const char *value) {
    sheet_set(sheet, column, sample, is_missing_label(value) ? nullptr : value);
}

bool append_label(Table *table, Sheet *sheet, SheetColumn *column, size_t sample, const char *value,
                  GError **error) {
    const char *known = column->cells[sample];
    if (is_missing_label(value) || (known && strcmp(known, value) == 0))
        return true;
    g_autofree char *joined = known ? g_strconcat(known, "; ", value, nullptr) : g_strdup(value);
    sheet_set(sheet, column, sample, joined);
    return table_hold(table, strlen(joined), error);
}

static void tidy_labels(Sheet *sheet, SheetColumn *column) {
    for (size_t s = 0; s < sheet->sample_count; s++) {
        g_autofree char *label = g_strdup(column->cells[s]);
        if (label)
            set_label(sheet, column, s, g_strstrip(label));
    }
}

/* The commonest spelling wins, and a tie does not depend on the order of the samples. */
static bool is_preferred(const Level *level, const Level *other) {
    if (level->count != other->count)
        return level->count > other->count;
    size_t length = strlen(level->value), other_length = strlen(other->value);
    return length != other_length ? length < other_length : strcmp(level->value, other->value) > 0;
}

static char *spelling_key(const char *label) {
    char *key = text_key(label);
    if (g_str_has_suffix(key, "."))
        key[strlen(key) - 1] = '\0';
    return key;
}

static void settle_spelling(Sheet *sheet, SheetColumn *column, Report *report) {
    g_autoptr(GArray) levels = sheet_levels(sheet, column);
    g_autoptr(GHashTable) best = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    for (size_t i = 0; i < levels->len; i++) {
        Level *level = &g_array_index(levels, Level, i);
        g_autofree char *key = spelling_key(level->value);
        const Level *other = g_hash_table_lookup(best, key);
        if (!other || is_preferred(level, other))
            g_hash_table_insert(best, g_steal_pointer(&key), level);
    }
    bool noted = false;
    for (size_t s = 0; s < sheet->sample_count && g_hash_table_size(best) < levels->len; s++) {
        const char *label = column->cells[s];
        if (!label)
            continue;
        g_autofree char *key = spelling_key(label);
        column->cells[s] = ((const Level *)g_hash_table_lookup(best, key))->value;
        if (!noted && (noted = strcmp(label, column->cells[s]) != 0))
            report_note(report,
                        "In the column \"%s\", labels that differ only in case, spacing or a final "
                        "full stop count as one, such as \"%s\" and \"%s\".",
                        column->name, label, column->cells[s]);
    }
}

static void settle_decimal_commas(Sheet *sheet, SheetColumn *column, Report *report) {
    bool sure = false;
    for (size_t s = 0; s < sheet->sample_count; s++) {
        Reading reading = read_cell(column->cells[s] ? column->cells[s] : "", 0);
        if (reading.kind == CELL_TEXT || reading.mark == '.' || reading.grouped)
            return;
        sure |= reading.mark == ',' && !reading.unsure;
    }
    for (size_t s = 0; s < sheet->sample_count && sure; s++) {
        g_autofree char *number = g_strdup(column->cells[s]);
        if (number)
            sheet_set(sheet, column, s, g_strdelimit(number, ",", '.'));
    }
    if (sure)
        report_note(report, "The column \"%s\" was read as numbers with decimal commas.",
                    column->name);
}

void finish_labels(Sheet *sheet, Report *report) {
    for (size_t c = 0; c < sheet->column_count; c++) {
        tidy_labels(sheet, sheet->columns[c]);
        settle_spelling(sheet, sheet->columns[c], report);
        settle_decimal_commas(sheet, sheet->columns[c], report);
    }
    add_barcode_columns(sheet, report);
}
