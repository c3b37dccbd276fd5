#include "server/methods/run_state.h"

#include <string.h>

#include "server/methods/parameters.h"
#include "server/store/collections.h"
#include "server/store/matrices.h"

enum { SMALL_MATRIX_CELLS = 10000000 };

static const Parameter *declared(const Run *run, const char *name) {
    const Parameter *parameter = parameter_find(run->method->parameters, name);
    if (!parameter)
        g_error("%s has no parameter %s", run->method->name, name);
    return parameter;
}

static const json_t *value_of(const Run *run, const char *name) {
    return member(run->parameters, declared(run, name)->name);
}

bool run_has(const Run *run, const char *name) {
    return value_of(run, name);
}

double run_number(const Run *run, const char *name) {
    return run_has(run, name) ? json_number_value(value_of(run, name)) : NAN;
}

size_t run_count(const Run *run, const char *name) {
    return (size_t)json_number_value(value_of(run, name));
}

bool run_flag(const Run *run, const char *name) {
    return json_is_true(value_of(run, name));
}

const char *run_text(const Run *run, const char *name) {
    return json_string_value(value_of(run, name));
}

int run_choice(const Run *run, const char *name) {
    return parameter_choice(declared(run, name), run_text(run, name));
}

GStrv run_names(const Run *run, const char *name) {
    return json_to_texts(value_of(run, name));
}

static int choice_or_first(const Run *run, const char *name) {
    return member(run->parameters, name) ? run_choice(run, name) : 0;
}

Preparation run_preparation(const Run *run) {
    return (Preparation){.scale = choice_or_first(run, "scale"),
                         .min_cpm = member_number(run->parameters, "min_cpm"),
                         .normalize = choice_or_first(run, "normalize"),
                         .max_missing = member_number(run->parameters, "max_missing"),
                         .collapse = choice_or_first(run, "collapse"),
                         .top_variable = (size_t)member_number(run->parameters, "top_variable")};
}

Matrix *run_matrix_of(const Run *run, const size_t *columns, size_t count, GError **error) {
    return matrices_load(run->state->store, run->dataset, columns, count, run->task, error);
}

Matrix *run_matrix(const Run *run, GError **error) {
    return run_matrix_of(run, run->design->columns, run->design->sample_count, error);
}

Matrix *run_genes(const Run *run, GError **error) {
    return run_matrix_of(run, (size_t[]){}, 0, error);
}

bool run_is_small(const Run *run) {
    return run->gene_count * run->sheet->sample_count <= SMALL_MATRIX_CELLS;
}

const char *run_kernel(const Run *run) {
    return run->state->config->kernel;
}

GPtrArray *run_gene_sets(const Run *run, const char *id, GError **error) {
    return collections_load(run->state->store, id, error);
}

bool run_read_table(const Run *earlier, const ResultTable *table, RowVisitor visit, void *context,
                    GError **error) {
    Selection all = {.job = earlier->state->job, .table = table};
    g_autoptr(ResultCursor) cursor = results_open(earlier->state->store, &all, error);
    if (!cursor)
        return false;
    GError *failure = nullptr;
    for (const Cell *cells; (cells = results_next(cursor, &failure)) && visit(context, cells);) {
    }
    if (failure)
        g_propagate_error(error, failure);
    return !failure;
}

bool run_read_columns(const Run *earlier, const ResultTable *table, const char *const *names,
                      RowVisitor visit, void *context, GError **error) {
    g_autofree Column *columns = g_new0(Column, g_strv_length((char **)names) + 1);
    for (size_t c = 0; names[c]; c++)
        columns[c] = table->columns[table_column(table, names[c])];
    ResultTable narrow = *table;
    narrow.columns = columns;
    return run_read_table(earlier, &narrow, visit, context, error);
}

void run_add_cells(Run *run, const ResultTable *table, const Cell *cells, size_t count) {
    g_assert(count == table_width(table));
    if (task_continues(run->task, nullptr))
        result_writer_add(run->state->writer, table, cells);
}

void run_summarize(Run *run, const char *name, Cell value) {
    const Column *column = run->method->summary;
    while (column->name && strcmp(column->name, name) != 0)
        column++;
    if (!column->name)
        g_error("%s has no summary value %s", run->method->name, name);
    json_object_set_new(run->summary, name, json_from_cell(column, value));
}

static void summarize_choice(Run *run, const char *name, int choice) {
    if (json_object_get(run->summary, name))
        run_summarize(run, name, text_cell(declared(run, name)->choices[choice]));
}

void run_summarize_preparation(Run *run, const Preparation *preparation) {
    summarize_choice(run, "scale", preparation->scale);
    summarize_choice(run, "normalize", preparation->normalize);
}
