#include "core/io/gene_names.h"

#include <string.h>

#include "core/base/text.h"
#include "core/data/dates.h"
#include "core/io/number.h"
#include "core/io/row.h"
#include "core/io/workbook.h"

GHashTable *unique_names_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
}

/* `used` holds, for each name, the last number tried after it. */
const char *unique_name(GHashTable *used, const char *base) {
    size_t number = GPOINTER_TO_SIZE(g_hash_table_lookup(used, base));
    char *name = g_strdup(base);
    if (number > 0) {
        do {
            g_free(name);
            name = g_strdup_printf("%s~%zu", base, ++number);
        } while (g_hash_table_contains(used, name));
        g_hash_table_insert(used, g_strdup(base), GSIZE_TO_POINTER(number));
    }
    g_hash_table_insert(used, name, GSIZE_TO_POINTER(1));
    return name;
}

static bool names_nothing(const char *name) {
    return is_missing_word(name) || !name[strspn(name, "-?")] ||
           (*name == '#' && !is_comment(name));
}

/* A spreadsheet's day number for the first half of March, September or December, 2000 to 2040. */
static bool is_day_number(const char *name) {
    enum { FIRST = 36526, LAST = 51501 };
    size_t number;
    if (strlen(name) != 5 || !cell_to_count(name, &number) || number < FIRST || number > LAST)
        return false;
    GDate date = spreadsheet_date(number, false);
    GDateMonth month = g_date_get_month(&date);
    return g_date_get_day(&date) <= 15 &&
           (month == G_DATE_MARCH || month == G_DATE_SEPTEMBER || month == G_DATE_DECEMBER);
}

static void note_rows(Report *report, const GPtrArray *names, const char *what, const char *after) {
    g_autofree char *list = text_list_of(names, 6);
    if (names->len > 0)
        report_note(report, "%s (%u row%s): %s. %s", what, names->len, plural(names->len), list,
                    after);
}

void name_genes(Matrix *matrix, Report *report) {
    /* Every id is reserved first, so that a made-up name never takes a real one. */
    g_autoptr(GHashTable) used = unique_names_new();
    g_autofree bool *is_repeat = g_new0(bool, matrix->gene_count);
    size_t numeric_ids = 0;
    for (size_t g = 0; g < matrix->gene_count; g++) {
        Gene *gene = &matrix->genes[g];
        if (!*gene->id)
            gene->id = "unnamed";
        is_repeat[g] = !g_hash_table_insert(used, g_strdup(gene->id), GSIZE_TO_POINTER(1));
        numeric_ids += g_ascii_isdigit(*gene->id);
    }
    g_autoptr(GPtrArray) dates = g_ptr_array_new();
    g_autoptr(GPtrArray) nameless = g_ptr_array_new();
    g_autoptr(GPtrArray) repeats = g_ptr_array_new();
    for (size_t g = 0; g < matrix->gene_count; g++) {
        Gene *gene = &matrix->genes[g];
        gene->name = is_repeat[g] ? matrix_text(matrix, unique_name(used, gene->id)) : gene->id;
        bool id_is_date = looks_like_date(gene->id) ||
                          (2 * numeric_ids < matrix->gene_count && is_day_number(gene->id));
        bool symbol_is_date =
            gene->symbol && (looks_like_date(gene->symbol) || is_day_number(gene->symbol));
        bool is_nameless = names_nothing(gene->id) || strcmp(gene->id, "unnamed") == 0;
        if (id_is_date || symbol_is_date)
            g_ptr_array_add(dates, (void *)(id_is_date ? gene->id : gene->symbol));
        if (id_is_date || is_nameless)
            gene->id = gene->name;
        if (is_nameless || (is_repeat[g] && !id_is_date))
            g_ptr_array_add(is_nameless ? nameless : repeats, (void *)gene->name);
        if (symbol_is_date || (gene->symbol && names_nothing(gene->symbol)))
            gene->symbol = nullptr;
    }
    note_rows(report, dates, "Gene names that a spreadsheet turned into dates",
              "Such a date can stand for several genes, so these rows are kept apart and never "
              "averaged. Restore the names from the original file.");
    note_rows(report, nameless, "Rows without a gene name",
              "They are kept apart and never averaged.");
    note_rows(report, repeats, "Repeated ids",
              "All are kept; ~2 marks an id's second row, ~3 its third.");
}

/* Firehose writes TP53|7157, and DepMap TP53 (7157). */
static size_t symbol_length(const char *id) {
    size_t length = strcspn(id, "| ");
    const char *rest = id + length;
    bool in_brackets = g_str_has_prefix(rest, " (");
    rest += in_brackets ? 2 : *rest == '|';
    size_t digits = strspn(rest, "0123456789");
    return digits > 0 && strcmp(rest + digits, in_brackets ? ")" : "") == 0 ? length : 0;
}

void find_symbols_in_ids(Matrix *matrix) {
    size_t found = 0;
    for (size_t g = 0; g < matrix->gene_count; g++)
        found += symbol_length(matrix->genes[g].id) > 0;
    for (size_t g = 0; g < matrix->gene_count && 2 * found > matrix->gene_count; g++) {
        Gene *gene = &matrix->genes[g];
        g_autofree char *symbol = g_strndup(gene->id, symbol_length(gene->id));
        if (*symbol && !gene->symbol)
            gene->symbol = matrix_text(matrix, symbol);
    }
}
