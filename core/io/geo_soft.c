/* A GEO data set (GDS) in SOFT: subsets that label the samples, then a table of values. */
#include <string.h>

#include "core/io/formats.h"
#include "core/io/labels.h"

enum { DESCRIPTION, SAMPLES, TYPE, FIELD_COUNT };

typedef struct {
    char *fields[FIELD_COUNT];
} Subset;

static void clear_subset(void *subset) {
    for (size_t f = 0; f < FIELD_COUNT; f++)
        g_free(((Subset *)subset)->fields[f]);
}

static bool read_field(Table *table, const char *text, size_t line, GArray *subsets,
                       GError **error) {
    static const char *const names[FIELD_COUNT] = {"!subset_description", "!subset_sample_id",
                                                   "!subset_type"};
    if (g_str_has_prefix(text, "^SUBSET"))
        g_array_set_size(subsets, subsets->len + 1);
    const char *equals = strchr(text, '=');
    for (size_t f = 0; f < FIELD_COUNT && equals && subsets->len > 0; f++) {
        char **field = &g_array_index(subsets, Subset, subsets->len - 1).fields[f];
        if (g_str_has_prefix(text, names[f]) && !*field) {
            *field = g_strstrip(g_strdup(equals + 1));
            return table_check_text(table, line, *field, error) &&
                   table_hold(table, strlen(text) + sizeof(Subset), error);
        }
    }
    return true;
}

static bool read_subsets(Table *table, GArray *subsets, GError **error) {
    for (Line line = {}; table_next_line(table, &line, error);) {
        g_autofree char *text = g_strndup(line.text, line.length);
        if (g_str_has_prefix(text, "!dataset_table_begin"))
            return true;
        if (g_str_has_prefix(text, "^SERIES") || g_str_has_prefix(text, "^SAMPLE") ||
            g_str_has_prefix(text, "^PLATFORM") || g_str_has_prefix(text, "^Annotation"))
            return fail(error, ERROR_INVALID,
                        "%s is a SOFT file of a series, sample or platform, and holds no matrix. "
                        "Upload GEO's \"Series Matrix File\" instead; a platform's table can go in "
                        "`genes`.",
                        table->name);
        if (!read_field(table, text, line.number, subsets, error))
            return false;
    }
    return !*error &&
           fail(error, ERROR_INVALID,
                "%s is a SOFT file that ends before its table. Download it again.", table->name);
}

static bool apply_subset(Table *table, const Subset *subset, GHashTable *places, Sheet *records,
                         GError **error) {
    char *const *fields = subset->fields;
    if (!fields[DESCRIPTION] || !fields[SAMPLES] || !fields[TYPE])
        return true;
    SheetColumn *column = (SheetColumn *)sheet_find(records, fields[TYPE]);
    if (!column && !(column = add_label_column(table, records, fields[TYPE], error)))
        return false;
    g_auto(GStrv) samples = g_strsplit(fields[SAMPLES], ",", -1);
    for (char **sample = samples; *sample && !*error; sample++) {
        size_t place = GPOINTER_TO_SIZE(g_hash_table_lookup(places, g_strstrip(*sample)));
        if (place > 0)
            append_label(table, records, column, place - 1, fields[DESCRIPTION], error);
    }
    return !*error;
}

Sheet *read_geo_soft_records(Table *table, GError **error) {
    g_autoptr(GArray) subsets = g_array_new(FALSE, TRUE, sizeof(Subset));
    g_array_set_clear_func(subsets, clear_subset);
    g_autoptr(GPtrArray) rows =
        read_subsets(table, subsets, error) ? table_preview(table, error) : nullptr;
    if (!rows)
        return nullptr;
    g_autoptr(GPtrArray) samples = g_ptr_array_new();
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t c = 0; rows->len > 0 && c < row_at(rows, 0)->extent; c++) {
        char *name = row_at(rows, 0)->cells[c];
        if (g_str_has_prefix(name, "GSM")) {
            g_ptr_array_add(samples, name);
            g_hash_table_insert(places, name, GSIZE_TO_POINTER(samples->len));
        }
    }
    g_autoptr(Sheet) records = records_new(table, samples->len, "sample", error);
    if (!records || (rows->len > 0 && !table_check_row(table, row_at(rows, 0), error)))
        return nullptr;
    SheetColumn *names = sheet_add_column(records, "geo_accession");
    for (size_t s = 0; s < samples->len; s++)
        sheet_set(records, names, s, samples->pdata[s]);
    for (size_t i = 0; i < subsets->len; i++)
        if (!apply_subset(table, &g_array_index(subsets, Subset, i), places, records, error))
            return nullptr;
    return g_steal_pointer(&records);
}

bool read_geo_soft(Table *table, Task task, Study *study, GError **error) {
    g_autoptr(Sheet) records = read_geo_soft_records(table, error);
    return records && read_geo_values(table, records, "!dataset_table_end", task, study, error);
}
