#include "server/methods/rechoose.h"

#include <string.h>

#include "core/prep/patients.h"
#include "server/json.h"

enum { FEWEST_IN_A_STAGE = 2 };

struct Rechooser {
    const Findings *findings;
    const Design *design;
    size_t row_count;
    bool same_dataset;
    GeneIndex *index;             /* of the run's matrix */
    GStrv patients, job_patients; /* by sample of each sheet */
    Matrix *uploaded;             /* the job's samples; nullptr when it shares no patient */
};

void keep_distinct_rows(GArray *rows, size_t row_count) {
    g_autofree bool *seen = g_new0(bool, row_count);
    size_t *items = (size_t *)rows->data, count = 0;
    for (size_t i = 0; i < rows->len; i++) {
        size_t row = items[i];
        if (!seen[row])
            items[count++] = row;
        seen[row] = true;
    }
    g_array_set_size(rows, count);
}

/* Fills `positions` with those of the job's design that remain. nullptr holds out every patient. */
static size_t remaining_samples(const Rechooser *rechooser, const bool *held_out,
                                size_t *positions) {
    const Design *own = rechooser->design, *job = rechooser->findings->job->design;
    g_autoptr(GHashTable) absent = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t p = 0; p < own->sample_count; p++)
        if (!held_out || held_out[p])
            g_hash_table_add(absent, rechooser->patients[own->columns[p]]);
    size_t count = 0;
    for (size_t p = 0; p < job->sample_count; p++)
        if (!g_hash_table_contains(absent, rechooser->job_patients[job->columns[p]]))
            positions[count++] = p;
    return count;
}

Rechooser *rechooser_new(const Run *run, const Findings *findings, const Matrix *matrix,
                         const Design *design, GError **error) {
    const Run *job = findings->job;
    g_autoptr(Rechooser) rechooser = g_new(Rechooser, 1);
    *rechooser = (Rechooser){findings,
                             design,
                             matrix->gene_count,
                             strcmp(job->dataset, run->dataset) == 0,
                             gene_index_new(matrix->genes, matrix->gene_count),
                             sheet_patients(run->sheet, run_text(run, "patient_column"), error)};
    if (!rechooser->patients)
        return nullptr;
    rechooser->job_patients = rechooser->same_dataset
                                  ? g_strdupv(rechooser->patients)
                                  : sheet_patients(job->sheet, nullptr, nullptr);
    g_autofree size_t *positions = g_new(size_t, job->design->sample_count);
    if (remaining_samples(rechooser, nullptr, positions) < job->design->sample_count &&
        !(rechooser->uploaded = run_matrix(job, error)))
        return nullptr;
    return g_steal_pointer(&rechooser);
}

void rechooser_free(Rechooser *rechooser) {
    if (!rechooser)
        return;
    gene_index_free(rechooser->index);
    g_strfreev(rechooser->patients);
    g_strfreev(rechooser->job_patients);
    matrix_free(rechooser->uploaded);
    g_free(rechooser);
}

bool rechooser_shares_patients(const Rechooser *rechooser) {
    return rechooser->uploaded;
}

bool rechooser_match(const Rechooser *rechooser, const Gene *gene, GArray *rows) {
    if (!rechooser->same_dataset)
        return gene_index_by_symbol(rechooser->index, gene_symbol_or_id(gene), rows);
    size_t row = gene_index_row(rechooser->index, gene->name);
    if (row != NO_ROW)
        g_array_append_val(rows, row);
    return row != NO_ROW;
}

static bool choose_again(const Rechooser *rechooser, const bool *held_out, Task task, GArray *rows,
                         GError **error) {
    const Run *job = rechooser->findings->job;
    g_autofree size_t *positions = g_new(size_t, job->design->sample_count);
    size_t count = remaining_samples(rechooser, held_out, positions);
    g_autoptr(Design) design = design_subset(job->design, positions, count);
    for (size_t k = 0; k < design->stage_count; k++)
        if (design->stage_sizes[k] < FEWEST_IN_A_STAGE)
            return fail_field(
                error, "job",
                "The job's genes must be chosen again without each fold's patients, "
                "which leaves its stage \"%s\" with fewer than %d samples. Run the job "
                "with that stage merged into a neighbour.",
                design->stage_names[k], FEWEST_IN_A_STAGE);
    g_autoptr(Matrix) matrix =
        matrix_select(rechooser->uploaded, positions, count, task_part(task, 0, 0), error);
    g_autofree size_t *order = g_new(size_t, rechooser->uploaded->gene_count);
    if (!matrix || !job->method->rank_genes(job, matrix, design, task, order, error))
        return false;
    for (size_t i = 0; i < MIN(rechooser->findings->items->len, matrix->gene_count); i++)
        rechooser_match(rechooser, &matrix->genes[order[i]], rows);
    return true;
}

static GArray *choose(void *context, const bool *held_out, Task task, GError **error) {
    const Rechooser *rechooser = context;
    const Findings *findings = rechooser->findings;
    g_autoptr(GArray) rows = g_array_new(false, false, sizeof(size_t));
    if (!held_out || !rechooser->uploaded) {
        for (size_t i = 0; i < findings->items->len; i++)
            rechooser_match(rechooser, &findings->tested->genes[i], rows);
    } else if (!choose_again(rechooser, held_out, task, rows, error)) {
        return nullptr;
    }
    keep_distinct_rows(rows, rechooser->row_count);
    return g_steal_pointer(&rows);
}

GeneChooser rechooser_chooser(Rechooser *rechooser) {
    return (GeneChooser){choose, rechooser};
}

Estimate rechoose_estimate(const Run *job, size_t times) {
    double cells = (double)job->gene_count * (double)job->design->sample_count;
    double per_cell = 3e-8 + 3e-11 * member_number(job->parameters, "permutations");
    return (Estimate){(double)times * cells * per_cell, 5 * sizeof(double) * cells};
}
