/* The Broad Institute's GMT: on each line a set's name, its description, and its genes. */
#include "core/io/gmt.h"

#include "core/base/text.h"
#include "core/data/dates.h"
#include "core/io/gene_names.h"
#include "core/io/number.h"
#include "core/io/table.h"

enum { NAME, DESCRIPTION, FIRST_MEMBER };

typedef struct {
    size_t empty_sets, renamed_sets, dates, fractions, members;
} Counts;

static char *members_of(const Row *row, Counts *counts) {
    GString *members = g_string_new("");
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t c = FIRST_MEMBER; c < row->extent; c++) {
        char *member = row->cells[c];
        if (!*member || !g_hash_table_add(seen, member))
            continue;
        g_string_append(g_string_append(members, members->len ? "\t" : ""), member);
        counts->members++;
        counts->dates += looks_like_date(member);
        counts->fractions +=
            (g_ascii_isdigit(*member) || *member == '-') && read_cell(member, 0).mark;
    }
    return g_string_free(members, false);
}

static bool read_sets(Table *table, GPtrArray *sets, GError **error) {
    g_autoptr(GHashTable) used = unique_names_new();
    Counts counts = {};
    while (sets->len <= table->options.limits.rows) {
        g_autoptr(Row) row = table_next_row(table, error);
        if (!row || (!is_comment(row->cells[NAME]) && !table_check_row(table, row, error)))
            break;
        if (is_comment(row->cells[NAME]))
            continue;
        if (!*row->cells[NAME])
            return table_fail(table, row->line, error,
                              "a set has no name. Put one first on the line.");
        if (row->extent <= FIRST_MEMBER) {
            counts.empty_sets++;
            continue;
        }
        counts.renamed_sets += g_hash_table_contains(used, row->cells[NAME]);
        g_autofree char *members = members_of(row, &counts);
        gene_sets_add(sets, unique_name(used, row->cells[NAME]), row->cells[DESCRIPTION], members);
    }
    if (*error)
        return false;
    if (sets->len > table->options.limits.rows)
        return table_fail_limit(table, table->options.limits.rows, "rows", error);
    if (sets->len == 0 || 2 * counts.fractions > counts.members)
        return fail(
            error, ERROR_INVALID,
            "%s holds no gene sets. Each line of a GMT file has a set's name, a description "
            "and its genes, with tabs between them.",
            table->name);
    if (counts.empty_sets > 0)
        report_note(table->report, "%s: skipped %zu line%s without genes.", table->name,
                    counts.empty_sets, plural(counts.empty_sets));
    if (counts.renamed_sets > 0)
        report_note(table->report, "%s: ~2, ~3 and so on mark %zu repeated name%s of sets.",
                    table->name, counts.renamed_sets, plural(counts.renamed_sets));
    if (counts.dates > 0)
        report_note(table->report, "%s: a spreadsheet turned %zu gene name%s into dates.",
                    table->name, counts.dates, plural(counts.dates));
    return true;
}

GPtrArray *gmt_read(InputFile file, const ReadOptions *options, Report *report, GError **error) {
    g_autoptr(GError) failure = nullptr;
    g_autoptr(GPtrArray) sets = gene_sets_new();
    g_autoptr(Table) table = table_open(file, options, report, &failure);
    if (table) {
        /* Descriptions hold spaces and stray quotes, and lines differ in length. */
        table->single_lines = true;
        if (table->separator != ',' && table->separator != ';')
            table->separator = '\t';
        if (read_sets(table, sets, &failure))
            return g_steal_pointer(&sets);
    }
    pass_on_failure(file, g_steal_pointer(&failure), error);
    return nullptr;
}
