#include "server/http/selection.h"

#include <float.h>
#include <string.h>

static void add_parameter(TableParameters *list, const char *prefix, const char *name,
                          ParameterType type, const char *help) {
    g_autofree char *full = g_strconcat(prefix, name, nullptr);
    if (parameter_find(GROUPS((const Parameter *)list->parameters->data), full))
        return;
    Parameter parameter = {
        g_string_chunk_insert(list->names, full), type, help, nullptr, -DBL_MAX, DBL_MAX};
    g_array_append_val(list->parameters, parameter);
}

TableParameters table_parameters(const ResultTable *table) {
    static const Parameter common[] = {
        {"sort", PARAMETER_TEXT, "A column to sort by; with a minus before it, falling."},
        {"max_q", PARAMETER_NUMBER, "The highest q-value to show; 1 shows every row.", nullptr, 0,
         1},
    };
    TableParameters list = {g_array_new(TRUE, TRUE, sizeof(Parameter)), g_string_chunk_new(1024)};
    g_array_append_vals(list.parameters, common, G_N_ELEMENTS(common));
    for (const Column *column = table->columns; column->name; column++) {
        if (column->type == COLUMN_GENE || column->type == COLUMN_SYMBOL)
            add_parameter(&list, "", "gene", PARAMETER_TEXT, "Only this gene, by id or symbol.");
        if (column_is_text(column)) {
            add_parameter(&list, "", "search", PARAMETER_TEXT, "Only rows that contain this text.");
            add_parameter(&list, "", column->name, PARAMETER_TEXT, "Only rows with this value.");
        } else {
            add_parameter(&list, "min_", column->name, PARAMETER_NUMBER,
                          "The lowest value to show.");
            add_parameter(&list, "max_", column->name, PARAMETER_NUMBER,
                          "The highest value to show.");
        }
    }
    return list;
}

void table_parameters_clear(TableParameters *parameters) {
    g_array_unref(parameters->parameters);
    g_string_chunk_free(parameters->names);
}

static void add_filter(Selection *selection, FilterKind kind, const Column *column, Cell value) {
    g_assert(selection->filter_count < MAX_FILTERS);
    selection->filters[selection->filter_count++] = (Filter){kind, column, value};
}

static bool is_q_value(const Column *column) {
    return strcmp(column->name, "q") == 0 || g_str_has_suffix(column->name, "_q");
}

/* Returns whether the query itself limits this column as a q-value. */
static bool filter_column(Selection *selection, const Column *column, const json_t *query) {
    if (column_is_text(column)) {
        const char *value = member_text(query, column->name);
        if (value && strcmp(column->name, "gene") != 0)
            add_filter(selection, FILTER_EQUAL, column, text_cell(value));
        return false;
    }
    g_autofree char *lowest = g_strconcat("min_", column->name, nullptr);
    g_autofree char *highest = g_strconcat("max_", column->name, nullptr);
    if (member(query, lowest))
        add_filter(selection, FILTER_AT_LEAST, column, number_cell(member_number(query, lowest)));
    if (!member(query, highest))
        return false;
    /* Every row means also those that have no q-value. */
    if (!is_q_value(column) || member_number(query, highest) < 1)
        add_filter(selection, FILTER_AT_MOST, column, number_cell(member_number(query, highest)));
    return is_q_value(column);
}

static bool read_sort(Selection *selection, const char *sort, GError **error) {
    const ResultTable *table = selection->table;
    selection->descending = sort[0] == '-';
    int column = table_column(table, sort + selection->descending);
    if (column >= 0) {
        selection->sort = &table->columns[column];
        return true;
    }
    g_autofree const char **known = g_new0(const char *, table_width(table) + 1);
    for (size_t c = 0; table->columns[c].name; c++)
        known[c] = table->columns[c].name;
    fail_unknown(error, "sort column", sort + selection->descending, known);
    return blame_field(error, "sort");
}

json_t *selection_read(const json_t *job, const ResultTable *table, const Parameter *const *own,
                       const json_t *texts, Selection *selection, GError **error) {
    g_auto(TableParameters) filters = table_parameters(table);
    g_autoptr(GPtrArray) groups = g_ptr_array_new();
    for (; *own; own++)
        g_ptr_array_add(groups, (void *)*own);
    g_ptr_array_add(groups, filters.parameters->data);
    g_ptr_array_add(groups, nullptr);
    g_autoptr(json_t) query =
        parameters_check_texts((const Parameter *const *)groups->pdata, texts, error);
    if (!query)
        return nullptr;

    *selection = (Selection){.job = member_text(job, "id"), .table = table};
    bool limits_q = false;
    for (const Column *column = table->columns; column->name; column++)
        limits_q |= filter_column(selection, column, query);
    if (table->significant_only && !limits_q)
        add_filter(selection, FILTER_AT_MOST, &table->columns[table_column(table, "q")],
                   number_cell(member_number(member(job, "parameters"), "fdr")));
    if (member(query, "gene"))
        add_filter(selection, FILTER_GENE, nullptr, text_cell(member_text(query, "gene")));
    if (member(query, "search"))
        add_filter(selection, FILTER_SEARCH, nullptr, text_cell(member_text(query, "search")));
    if (member(query, "sort") && !read_sort(selection, member_text(query, "sort"), error))
        return nullptr;
    return g_steal_pointer(&query);
}
