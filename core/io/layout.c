#include "core/io/layout.h"

#include <string.h>

#include "core/base/text.h"
#include "core/io/vocabulary.h"

Layout *layout_new(Row *header, bool header_is_short) {
    Layout *layout = g_new(Layout, 1);
    size_t count = header->extent + header_is_short;
    *layout = (Layout){header,
                       header_is_short,
                       rows_new(),
                       .column_count = count,
                       .least_cells = count,
                       .roles = g_new0(Role, count + 1),
                       .id = NO_COLUMN,
                       .spare_id = NO_COLUMN,
                       .symbol = NO_COLUMN};
    return layout;
}

void layout_free(Layout *layout) {
    if (!layout)
        return;
    row_free(layout->header);
    g_ptr_array_unref(layout->label_rows);
    g_free(layout->roles);
    g_free(layout);
}

const char *layout_name(const Layout *layout, size_t column) {
    return column < layout->header_is_short
               ? ""
               : row_cell(layout->header, column - layout->header_is_short);
}

Tally tally_column(const GPtrArray *rows, size_t first_row, size_t column) {
    Tally tally = {};
    for (size_t r = first_row; r < rows->len; r++) {
        const char *cell = row_cell(row_at(rows, r), column);
        CellKind kind = read_cell(cell, 0).kind;
        /* <0.1 and #DIV/0! stand where numbers should, and must not pass for annotation. */
        bool is_text = kind == CELL_TEXT &&
                       !((*cell == '<' || *cell == '>') && strpbrk(cell, "0123456789L")) &&
                       !g_str_has_prefix(cell, "#DIV") && !g_str_has_prefix(cell, "#NUM");
        tally.texts += is_text;
        tally.numbers += !is_text && kind != CELL_MISSING;
    }
    return tally;
}

typedef struct {
    Layout *layout;
    const Table *table;
    const GPtrArray *rows; /* the first of the data */
    const Tally *tallies;
} Evidence;

static bool holds_text(const Evidence *evidence, size_t column) {
    return evidence->tallies[column].texts > evidence->tallies[column].numbers;
}

static bool has_spaced_text(const Evidence *evidence, size_t column) {
    size_t spaced = 0;
    for (size_t r = 0; r < evidence->rows->len; r++) {
        const char *cell = row_cell(row_at(evidence->rows, r), column);
        spaced += strchr(cell, ' ') && !strstr(cell, "//");
    }
    return 2 * spaced > evidence->tallies[column].texts;
}

/* The first column from `from` on whose name has the meaning. */
static size_t column_meaning(const Layout *layout, size_t from, unsigned meanings) {
    for (size_t c = from; c < layout->column_count; c++)
        if (name_means(layout_name(layout, c), meanings))
            return c;
    return NO_COLUMN;
}

/* A first column of numbers under an unknown name is the first sample unless it is like ids. */
static bool first_column_is_values(const Evidence *evidence) {
    const char *name = layout_name(evidence->layout, 0), *next = layout_name(evidence->layout, 1);
    if (evidence->tallies[0].numbers <= evidence->tallies[0].texts || !*name ||
        name_means(name, MEANS_GENE | MEANS_SAMPLE))
        return false;
    size_t stem = strcspn(name, "0123456789"), number;
    if ((evidence->layout->samples_in_rows && !name_means(name, MEANS_LABEL | MEANS_ROW_NUMBER)) ||
        (name[stem] && stem > 0 && strncmp(name, next, stem) == 0))
        return true;
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t r = 0; r < evidence->rows->len; r++) {
        char *cell = row_at(evidence->rows, r)->cells[0];
        if (!is_missing_word(cell) &&
            (!cell_to_count(cell, &number) || !g_hash_table_add(seen, cell)))
            return true;
    }
    return false;
}

static size_t choose_id(const Evidence *evidence) {
    const Layout *layout = evidence->layout;
    const char *corner = layout_name(layout, 0);
    unsigned wanted = layout->samples_in_rows ? MEANS_SAMPLE : MEANS_GENE;
    size_t named = column_meaning(layout, 1, wanted);
    /* GTEx numbers the rows of its GCT files from 0, under "id". */
    bool may_count = name_means(corner, MEANS_ROW_NUMBER) ||
                     (strcmp(corner, "id") == 0 && evidence->rows->len > 0 &&
                      strcmp(row_at(evidence->rows, 0)->cells[0], "0") == 0);
    if (may_count && rows_are_numbered(evidence->rows, 0, 0) && layout->column_count > 1) {
        layout->roles[0] = ROLE_UNUSED;
        if (named != NO_COLUMN && !(layout->samples_in_rows && named > 1 && !*corner))
            return named;
        bool is_label = layout->samples_in_rows && name_means(layout_name(layout, 1), MEANS_LABEL);
        return holds_text(evidence, 1) && !is_label ? 1 : named != NO_COLUMN ? named : 0;
    }
    /* The row numbers of a filtered table have gaps. Beside symbols they could be Entrez ids. */
    if (may_count && evidence->tallies[0].texts == 0 && named != NO_COLUMN &&
        holds_text(evidence, named) &&
        symbol_preference(layout_name(layout, named)) < symbol_preference("identifier")) {
        layout->roles[0] = ROLE_UNUSED;
        return named;
    }
    if (first_column_is_values(evidence))
        return named;
    bool is_other = name_means(corner, layout->samples_in_rows ? MEANS_LABEL : MEANS_ANNOTATION);
    if (is_other && layout->samples_in_rows && !strcasestr(corner, "patient") &&
        !evidence->table->options.header_is_stage)
        return named;
    return is_other && named != NO_COLUMN ? named : 0;
}

static bool is_repeated(const Layout *layout, size_t column) {
    for (size_t c = 0; c < layout->column_count; c++)
        if (c != column && strcmp(layout_name(layout, c), layout_name(layout, column)) == 0)
            return true;
    return false;
}

static Role role_of(const Evidence *evidence, size_t column, bool values_began) {
    const Layout *layout = evidence->layout;
    const ReadOptions *options = &evidence->table->options;
    const char *name = layout_name(layout, column);
    Tally tally = evidence->tallies[column];
    if (!*name)
        return holds_text(evidence, column) ? ROLE_ANNOTATION : ROLE_EMPTY;
    /* Once the values have begun, text beside numbers is a fault in a sample. */
    bool is_text = tally.texts > 9 * tally.numbers && (tally.numbers == 0 || !values_began);
    if (column < layout->id && layout->id != NO_COLUMN && name_means(name, MEANS_ROW_NUMBER))
        return ROLE_UNUSED;
    if (layout->samples_in_rows) {
        if (is_text || name_means(name, MEANS_LABEL | MEANS_SAMPLE) ||
            (options->stage_column && text_matches(name, options->stage_column)))
            return ROLE_LABEL;
        return name_means(name, MEANS_NO_GENE) ? ROLE_ANNOTATION : ROLE_VALUE;
    }
    /* A stage may be called "start", or GC for gastric cancer. */
    bool by_name = name_means(name, MEANS_GENE | MEANS_ANNOTATION) &&
                   !(options->header_is_stage && is_repeated(layout, column));
    return is_text || by_name ? ROLE_ANNOTATION : ROLE_VALUE;
}

static void choose_symbol(const Evidence *evidence) {
    Layout *layout = evidence->layout;
    const char *first_id =
        evidence->rows->len ? row_cell(row_at(evidence->rows, 0), layout->id) : "";
    int best = 0;
    for (size_t c = 0; c < layout->column_count; c++) {
        const char *name = layout_name(layout, c);
        if (layout->roles[c] != ROLE_ANNOTATION)
            continue;
        if (c != layout->id && layout->spare_id == NO_COLUMN && name_means(name, MEANS_GENE))
            layout->spare_id = c;
        /* GTEx's Description holds the symbol, and so does the second column of SAM's workbook. */
        bool by_custom = c == layout->id + 1 &&
                         (g_str_has_prefix(first_id, "ENS") ? text_matches(name, "Description")
                                                            : !*name && !*layout_name(layout, 0));
        int preference = 2 * symbol_preference(name) + by_custom;
        if (c == layout->id && symbol_preference(name) < symbol_preference("gene_name"))
            preference = 0;
        bool fits = evidence->tallies[c].numbers <= evidence->tallies[c].texts &&
                    !has_spaced_text(evidence, c);
        if (preference > best && fits) {
            best = preference;
            layout->symbol = c;
        }
    }
}

static bool check_values(const Evidence *evidence, GError **error) {
    const Layout *layout = evidence->layout;
    const char *file = evidence->table->name;
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    size_t measures = 0;
    for (size_t c = 0; c < layout->column_count; c++) {
        const char *name = layout_name(layout, c);
        if (layout->roles[c] == ROLE_VALUE) {
            g_ptr_array_add(values, (void *)name);
            measures += name_means(name, MEANS_MEASURE);
        } else if (layout->roles[c] == ROLE_ANNOTATION && c != layout->id && c != layout->symbol &&
                   *name) {
            g_ptr_array_add(others, (void *)name);
        }
    }
    g_autofree char *other_list = text_list_of(others, 12);
    if (values->len == 0)
        return table_fail(evidence->table, layout->header->line, error,
                          "no column holds a sample's numbers (other columns: %s). The matrix "
                          "needs genes in rows and one column of numbers for each sample, with "
                          "tabs, commas or semicolons between them.",
                          other_list);
    if (measures == values->len) {
        g_autofree char *list = text_list_of(values, 6);
        return fail(error, ERROR_INVALID,
                    "%s has no samples in its columns: %s name kinds of value, as in the file of "
                    "one sample. Join the same column of every sample into one table.",
                    file, list);
    }
    if (layout->symbol != NO_COLUMN)
        report_note(evidence->table->report, "%s: the symbols come from column %zu (\"%s\").", file,
                    layout->symbol + 1, layout_name(layout, layout->symbol));
    if (others->len > 0)
        report_note(evidence->table->report, "%s: read as annotation, not as %s: %s.", file,
                    layout->samples_in_rows ? "genes" : "samples", other_list);
    return true;
}

static bool settle_roles(const Evidence *evidence, GError **error) {
    Layout *layout = evidence->layout;
    if (layout->id == NO_COLUMN)
        layout->id = choose_id(evidence);
    if (layout->id != NO_COLUMN)
        layout->roles[layout->id] = ROLE_ANNOTATION;
    bool values_began = false;
    for (size_t c = 0; c < layout->column_count; c++) {
        if (layout->roles[c] == ROLE_OPEN)
            layout->roles[c] = role_of(evidence, c, values_began);
        values_began |= layout->roles[c] == ROLE_VALUE;
    }
    if (layout->samples_in_rows)
        return true;
    if (layout->id == NO_COLUMN)
        return table_fail(evidence->table, layout->header->line, error,
                          "the first column, \"%.60s\", holds values and not gene names. Put the "
                          "names first, under \"gene\"; or, if each row is a sample, set "
                          "`samples_in_rows` to true.",
                          layout_name(layout, 0));
    choose_symbol(evidence);
    return true;
}

bool layout_settle(Layout *layout, Table *table, GError **error) {
    g_autoptr(GPtrArray) all = table_preview(table, error);
    if (!all || !table_check_row(table, layout->header, error))
        return false;
    g_autoptr(GPtrArray) rows = rows_without_comments(all);
    for (size_t r = 0; layout->last_line && r < rows->len; r++)
        if (row_at(rows, r)->cells[0][0] == *layout->last_line)
            g_ptr_array_set_size(rows, (int)r);
    g_autofree Tally *tallies = g_new0(Tally, layout->column_count + 1);
    for (size_t c = 0; c < layout->column_count; c++)
        tallies[c] = tally_column(rows, 0, c);
    Evidence evidence = {layout, table, rows, tallies};
    if (!settle_roles(&evidence, error) || !check_values(&evidence, error) ||
        !layout_check_orientation(layout, table, rows, error))
        return false;
    g_autofree bool *is_value = g_new(bool, layout->column_count);
    for (size_t c = 0; c < layout->column_count; c++)
        is_value[c] = layout->roles[c] == ROLE_VALUE;
    layout->notation = notation_expected(table, rows, is_value, layout->column_count);
    if (source_is_workbook(table->source))
        layout->least_cells = 0;
    return true;
}
