/* GEO's series matrix: lines of !Series_ and !Sample_ fields, then a table of values. */
#include <string.h>

#include "core/base/text.h"
#include "core/io/formats.h"
#include "core/io/labels.h"

typedef struct {
    Table *table;
    Sheet *records;
    GHashTable *columns; /* by text_key of the name */
} Reader;

static bool put(Reader *reader, const char *name, size_t sample, const char *value,
                GError **error) {
    g_autofree char *key = text_key(name);
    SheetColumn *column = g_hash_table_lookup(reader->columns, key);
    if (!column) {
        if (!(column = add_label_column(reader->table, reader->records, name, error)))
            return false;
        g_hash_table_insert(reader->columns, g_steal_pointer(&key), column);
    }
    return append_label(reader->table, reader->records, column, sample, value, error);
}

/* Older series put all of a sample's "key: value" pairs into one cell. */
static GStrv split_pairs(const char *cell) {
    for (const char *const *mark = (const char *const[]){";", ",", nullptr}; *mark; mark++) {
        g_auto(GStrv) parts = g_strsplit(cell, *mark, -1);
        bool all_pairs = parts[0] && parts[1];
        for (char **part = parts; *part; part++)
            all_pairs &= strchr(*part, ':') || !*g_strstrip(*part);
        if (all_pairs)
            return g_steal_pointer(&parts);
    }
    return g_strdupv((char *[]){(char *)cell, nullptr});
}

/* A sample that lacks one key has its later keys a line higher, so only the key counts. */
static bool put_characteristics(Reader *reader, const char *cell, const char *channel,
                                size_t sample, GError **error) {
    g_auto(GStrv) pairs = split_pairs(cell);
    for (char **pair = pairs; *pair; pair++) {
        char *key = g_strstrip(*pair);
        if (!*key)
            continue;
        /* As in "clinical info: Stage: 3" */
        char *colon = strchr(key, ':');
        if (colon && colon - key > 4 && g_ascii_strncasecmp(colon - 4, "info", 4) == 0 &&
            strstr(colon + 1, ": "))
            colon = strchr(key = colon + 1, ':');
        bool has_key = colon && colon > key;
        if (has_key)
            *colon = '\0';
        g_autofree char *name =
            g_strconcat(has_key ? g_strstrip(key) : "characteristics", channel, nullptr);
        if (!put(reader, name, sample, has_key ? g_strstrip(colon + 1) : key, error))
            return false;
    }
    return true;
}

static bool read_field(Reader *reader, const Row *row, GError **error) {
    static const char *const kept[] = {"geo_accession", "title",       "source_name",
                                       "description",   "platform_id", nullptr};
    g_autofree char *field = g_strdup(row->cells[0] + strlen("!Sample_"));
    const char *channel = g_str_has_suffix(field, "_ch2") ? "_ch2" : "";
    if (*channel || g_str_has_suffix(field, "_ch1"))
        field[strlen(field) - strlen("_ch1")] = '\0';
    bool is_characteristics = strcmp(field, "characteristics") == 0;
    if (!is_characteristics && !g_strv_contains(kept, field))
        return true;
    if (!reader->records &&
        !(reader->records = records_new(reader->table, row->extent - 1, "sample", error)))
        return false;
    size_t cells = reader->records->sample_count + 1;
    if (row->extent > cells || (row->count < cells && !source_is_workbook(reader->table->source)))
        return table_fail_ragged(reader->table, row->line, row->cells[0], row->count, cells, error);
    g_autofree char *name = g_strconcat(field, channel, nullptr);
    bool read = table_check_row(reader->table, row, error);
    for (size_t c = 1; read && c < row->extent; c++)
        read = is_characteristics
                   ? put_characteristics(reader, row->cells[c], channel, c - 1, error)
                   : put(reader, name, c - 1, row->cells[c], error);
    return read;
}

Sheet *read_geo_series_records(Table *table, GError **error) {
    g_autoptr(GHashTable) columns = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    Reader reader = {table, nullptr, columns};
    bool at_table = false;
    for (Line line = {}; !at_table && !*error && table_next_line(table, &line, error);) {
        g_autoptr(Row) row = row_new(line.text, line.length, line.number, table->separator);
        at_table = g_ascii_strcasecmp(row->cells[0], "!series_matrix_table_begin") == 0;
        if (g_str_has_prefix(row->cells[0], "!Sample_"))
            read_field(&reader, row, error);
    }
    if (!*error && !(reader.records && at_table))
        fail(error, ERROR_INVALID,
             "%s is a GEO series matrix that is cut off, or whose !Sample_ lines are missing. "
             "Download it again.",
             table->name);
    if (*error)
        g_clear_pointer(&reader.records, sheet_free);
    return reader.records;
}

bool read_geo_series(Table *table, Task task, Study *study, GError **error) {
    g_autoptr(Sheet) records = read_geo_series_records(table, error);
    return records &&
           read_geo_values(table, records, "!series_matrix_table_end", task, study, error);
}
