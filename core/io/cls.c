/* The Broad Institute's CLS: the numbers of samples and classes, the classes' names after a #, and
 * one label for each sample, in the matrix's order. */
#include <string.h>

#include "core/base/text.h"
#include "core/io/formats.h"
#include "core/io/labels.h"

enum { MOST_CLASSES = 1000 };

/* Spaces and tabs both separate, even in one file. */
static GStrv words_of(const GPtrArray *rows, size_t from, size_t to) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (size_t r = from; r < MIN(to, rows->len); r++) {
        for (size_t c = 0; c < row_at(rows, r)->extent; c++) {
            const char *cell = row_at(rows, r)->cells[c];
            g_auto(GStrv) parts = g_strsplit_set(cell + (c == 0 && *cell == '#'), " \t", -1);
            for (char **part = parts; *part; part++)
                if (**part)
                    g_strv_builder_add(words, *part);
        }
    }
    return g_strv_builder_end(words);
}

static bool read_sizes(const GPtrArray *rows, size_t *sample_count, size_t *class_count) {
    g_auto(GStrv) words = words_of(rows, 0, 1);
    return g_strv_length(words) == 3 && cell_to_count(words[0], sample_count) &&
           cell_to_count(words[1], class_count) && strcmp(words[2], "1") == 0;
}

bool is_cls(Table *table, GError **error) {
    size_t sample_count, class_count;
    g_autoptr(GPtrArray) rows = table_preview(table, error);
    return rows && rows->len > 1 && read_sizes(rows, &sample_count, &class_count) &&
           row_at(rows, 1)->cells[0][0] == '#';
}

/* GenePattern counts the names from 0, while GSEA gives them out in the order in which the labels
 * first appear. Where the two differ the file does not say which class is which. */
static const char *class_of(const char *label, GStrv names, size_t appearance,
                            size_t first_number) {
    size_t number;
    if (appearance >= g_strv_length(names))
        return nullptr;
    return !cell_to_count(label, &number) || number == first_number + appearance ? names[appearance]
                                                                                 : nullptr;
}

static bool all_are_names(GStrv labels, GStrv names) {
    g_autoptr(GHashTable) keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    for (; *names; names++)
        g_hash_table_add(keys, text_key(*names));
    for (; *labels; labels++) {
        g_autofree char *key = text_key(*labels);
        if (!g_hash_table_contains(keys, key) && !is_missing_word(*labels))
            return false;
    }
    return true;
}

static bool label_samples(const Table *table, size_t line, GStrv labels, GStrv names, Sheet *sheet,
                          GError **error) {
    SheetColumn *column = sheet_add_column(sheet, "stage");
    bool are_names = all_are_names(labels, names);
    size_t first_number = !g_strv_contains((const char *const *)labels, "0");
    g_autoptr(GHashTable) classes = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t s = 0; s < sheet->sample_count; s++) {
        const char *class = are_names || is_missing_word(labels[s])
                                ? labels[s]
                                : g_hash_table_lookup(classes, labels[s]);
        if (!class) {
            class = class_of(labels[s], names, g_hash_table_size(classes), first_number);
            if (!class || g_strv_contains((const char *const *)names, labels[s]))
                return table_fail(table, line, error,
                                  "it is not certain which class \"%.60s\" stands for: programs "
                                  "differ unless the labels first appear in the order of the "
                                  "names. Write the classes' names in place of the labels.",
                                  labels[s]);
            g_hash_table_insert(classes, labels[s], (void *)class);
        }
        set_label(sheet, column, s, class);
    }
    return true;
}

Sheet *read_cls(Table *table, const char *const *samples, size_t sample_count, GError **error) {
    g_autoptr(GPtrArray) rows = table_rest(table, error);
    if (!rows || !table_check_rows(table, rows, error))
        return nullptr;
    size_t stated = 0, class_count = 0, line = row_at(rows, rows->len - 1)->line;
    read_sizes(rows, &stated, &class_count);
    g_auto(GStrv) names = words_of(rows, 1, 2);
    g_auto(GStrv) labels = words_of(rows, 2, rows->len);
    g_autoptr(Sheet) sheet = sheet_new(samples, sample_count);
    if (class_count > MOST_CLASSES)
        table_fail_limit(table, MOST_CLASSES, "classes", error);
    else if (g_strv_length(names) != class_count)
        table_fail(table, row_at(rows, 1)->line, error,
                   "%u classes are named, but the first line says %zu. A name cannot hold a space.",
                   g_strv_length(names), class_count);
    else if (g_strv_length(labels) != sample_count || stated != sample_count)
        table_fail(table, line, error,
                   "there are %u labels (the first line says %zu), but the matrix has %zu samples. "
                   "A CLS file needs one label for each sample, in the matrix's order.",
                   g_strv_length(labels), stated, sample_count);
    else if (label_samples(table, line, labels, names, sheet, error))
        report_note(table->report, "%s is a CLS file: its labels were taken by position.",
                    table->name);
    return *error ? nullptr : g_steal_pointer(&sheet);
}
