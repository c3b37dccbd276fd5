#include "server/methods/findings.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/text.h"
#include "server/json.h"

const ResultTable *findings_table(const Method *method) {
    const ResultTable *pairs = method_table(method, "pairs");
    return pairs ? pairs : method_table(method, "genes");
}

bool findings_can_group(const Method *method, const char *column) {
    return strcmp(column, "direction") == 0 || table_column(findings_table(method), column) >= 0;
}

static const char *by_sign(double change) {
    return change > 0 ? "up" : change < 0 ? "down" : "neither";
}

const char *finding_direction(const ResultTable *table, const Cell *cells) {
    int column;
    if ((column = table_column(table, "direction")) >= 0)
        return cells[column].text;
    if ((column = table_column(table, "change")) >= 0)
        return by_sign(cells[column].number);
    if ((column = table_column(table, "profile")) >= 0) {
        const char *first = cells[column].text, *last = strrchr(first, '.') + 1;
        return by_sign((double)(strtol(last, nullptr, 10) - strtol(first, nullptr, 10)));
    }
    double early = cells[table_column(table, "r_early")].number;
    return fabs(early) > fabs(cells[table_column(table, "r_late")].number) ? "loss" : "gain";
}

typedef struct {
    Findings *findings;
    const ResultTable *table;
    size_t top;
    double fdr;
    int q_column;
    const char *group_by;
    const GeneIndex *index; /* of the tested genes, for pairs */
    bool strange_gene;
} Reading;

/* False for the first row that is not wanted. The rows come by rising q. */
static bool take(const Reading *reading, const Cell *cells, size_t a, size_t b) {
    Findings *findings = reading->findings;
    bool significant = cells[reading->q_column].number <= reading->fdr;
    if (reading->top ? findings->items->len == reading->top : !significant)
        return false;
    findings->significant += significant;
    g_array_append_vals(findings->items, &(Item){a, b}, 1);
    if (!reading->group_by)
        return true;
    int column = table_column(reading->table, reading->group_by);
    const char *group = column < 0 ? finding_direction(reading->table, cells) : cells[column].text;
    /* There are few classes and profiles, and none is a user's text. */
    g_ptr_array_add(findings->groups, (void *)g_intern_string(group));
    return true;
}

static bool take_pair(void *context, const Cell *cells) {
    Reading *reading = context;
    size_t a = gene_index_row(reading->index, cells[0].text);
    size_t b = gene_index_row(reading->index, cells[1].text);
    reading->strange_gene = a == NO_ROW || b == NO_ROW;
    return !reading->strange_gene && take(reading, cells, a, b);
}

static bool take_gene(void *context, const Cell *cells) {
    const Reading *reading = context;
    Matrix *tested = reading->findings->tested;
    size_t place = tested->gene_count++;
    const char *name = matrix_text(tested, cells[0].text);
    g_autofree char *id = strchr(name, '~') ? gene_id_of(name) : nullptr;
    tested->genes[place] =
        (Gene){name, id ? matrix_text(tested, id) : name, matrix_text(tested, cells[1].text)};
    take(reading, cells, place, place);
    return true;
}

static bool read_genes(Reading *reading, GError **error) {
    Findings *findings = reading->findings;
    Matrix *tested = findings->tested = matrix_new(findings->job->gene_count, 1, error);
    if (!tested)
        return false;
    tested->gene_count = 0;
    return run_read_table(findings->job, reading->table, take_gene, reading, error);
}

bool fail_changed(GError **error) {
    return fail(error, ERROR_CONFLICT,
                "This version prepares other genes than the job tested. Run that job again.");
}

/* A pair job does not store the genes that it tested, so its preparation is repeated. */
static bool read_pairs(Reading *reading, Task task, GError **error) {
    Findings *findings = reading->findings;
    Preparation preparation = run_preparation(findings->job);
    Matrix *tested = findings->tested = run_matrix(findings->job, error);
    if (!tested ||
        !prepare_for_pairs(tested, findings->job->design, &preparation, task, nullptr, error))
        return false;
    g_clear_pointer(&tested->values, g_free);
    g_autoptr(GeneIndex) index = gene_index_new(tested->genes, tested->gene_count);
    reading->index = index;
    return run_read_table(findings->job, reading->table, take_pair, reading, error) &&
           (!reading->strange_gene || fail_changed(error));
}

Findings *findings_read(const Run *run, const char *job, const char *group_by, GError **error) {
    g_autoptr(Findings) findings = g_new(Findings, 1);
    *findings = (Findings){.job = run_open_earlier(run, job, error),
                           .items = g_array_new(false, false, sizeof(Item)),
                           .groups = group_by ? g_ptr_array_new() : nullptr};
    if (!findings->job)
        return nullptr;
    const ResultTable *table = findings_table(findings->job->method);
    findings->of_pairs = method_table(findings->job->method, "pairs");
    Reading reading = {findings,
                       table,
                       run_count(run, "top"),
                       run_number(findings->job, "fdr"),
                       table_column(table, "q"),
                       group_by};
    bool read = findings->of_pairs ? read_pairs(&reading, task_part(run->task, 0, 0.1), error)
                                   : read_genes(&reading, error);
    return read ? g_steal_pointer(&findings) : nullptr;
}

void findings_free(Findings *findings) {
    if (!findings)
        return;
    run_free(findings->job);
    matrix_free(findings->tested);
    g_array_unref(findings->items);
    g_clear_pointer(&findings->groups, g_ptr_array_unref);
    g_free(findings);
}

size_t findings_count(const Run *run, const Run *job, GError **error) {
    size_t top = run_count(run, "top");
    bool of_pairs = method_table(job->method, "pairs");
    size_t rows = (size_t)member_number(job->summary, of_pairs ? "kept" : "genes_tested");
    /* The summary also counts the pairs that were not stored. */
    if (of_pairs)
        rows = MIN(rows, run_count(job, "max_pairs"));
    size_t count = MIN(rows, top ? top : (size_t)member_number(job->summary, "significant"));
    if (rows == 0)
        fail_field(error, "job", "The job kept no pair, so there is nothing to build on.");
    else if (count == 0)
        fail_field(error, "top",
                   "The job has no significant %s at a false discovery rate of %g. To go on with "
                   "its best ones all the same, say how many in `top`.",
                   of_pairs ? "pairs" : "genes", run_number(job, "fdr"));
    return count;
}

void findings_note(const Findings *findings, Report *report) {
    size_t count = findings->items->len;
    const char *noun = findings->of_pairs ? "pair" : "gene";
    if (findings->significant == count)
        report_note(report, "Took %zu significant %s%s from the job.", count, noun, plural(count));
    else
        report_note(report, "Took the job's best %zu %s%s (%zu significant).", count, noun,
                    plural(count), findings->significant);
}
