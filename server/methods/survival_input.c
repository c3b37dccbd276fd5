#include "server/methods/survival_input.h"

#include "core/base/text.h"
#include "server/methods/stages.h"

enum { EXAMPLES = 4 };

Cohort *survival_cohort(Run *run, GError **error) {
    g_auto(GStrv) event_values = run_names(run, "event_values");
    g_auto(GStrv) excluded = run_names(run, "exclude_samples");
    g_auto(GStrv) covariates = run_names(run, "covariates");
    g_autoptr(GArray) where = conditions_of(member(run->parameters, "where"));
    CohortRequest request = {.time_column = run_text(run, "time_column"),
                             .event_column = run_text(run, "event_column"),
                             .patient_column = run_text(run, "patient_column"),
                             .event_values = (const char **)event_values,
                             .where = where,
                             .exclude_samples = (const char **)excluded,
                             .covariates = (const char **)covariates};
    return cohort_new(run->sheet, &request, run->report, error);
}

/* `unknown` holds the names, of `wanted` in all, that matched no row. */
static bool check_signature(Run *run, const SurvivalInput *input, const GPtrArray *unknown,
                            size_t wanted, GError **error) {
    const char *field = input->findings ? "job" : "genes";
    g_autofree char *list = text_list_of(unknown, EXAMPLES);
    if (input->rows->len == 0)
        return fail_field(error, field,
                          "No gene of the signature is in this data set. The signature has %s; the "
                          "data set has names such as \"%s\". Upload the data set with a `genes` "
                          "file that gives each row's symbol, or list the same kind of name.",
                          list, gene_symbol_or_id(input->matrix->genes));
    if (input->rows->len > MOST_SURVIVAL_GENES)
        return fail_field(error, input->findings ? "top" : field,
                          "The signature has %u genes, and the limit is %d. Take fewer%s.",
                          input->rows->len, MOST_SURVIVAL_GENES,
                          input->findings ? " with `top`" : "");
    for (size_t i = 0; i < unknown->len; i++)
        report_exclude(run->report, "gene", unknown->pdata[i], "not in this data set");
    if (unknown->len > 0)
        report_note(run->report,
                    "Left out %u of the signature's %zu genes, which this data set lacks: %s.",
                    unknown->len, wanted, list);
    return true;
}

static bool take_listed_genes(Run *run, SurvivalInput *input, GError **error) {
    g_auto(GStrv) names = run_names(run, "genes");
    g_autoptr(GeneIndex) index = gene_index_new(input->matrix->genes, input->matrix->gene_count);
    g_autoptr(GPtrArray) unknown = g_ptr_array_new();
    for (char **name = names; *name; name++)
        if (!gene_index_by_any_name(index, *name, input->rows))
            g_ptr_array_add(unknown, *name);
    keep_distinct_rows(input->rows, input->matrix->gene_count);
    report_note(run->report,
                "The result holds only if the genes were chosen without these patients' "
                "data. For genes that a job here chose, give that `job` instead.");
    return check_signature(run, input, unknown, g_strv_length(names), error);
}

static bool take_job_genes(Run *run, SurvivalInput *input, GError **error) {
    const Findings *findings = input->findings =
        findings_read(run, run_text(run, "job"), nullptr, error);
    if (!findings || !findings_count(run, findings->job, error))
        return false;
    input->rechooser = rechooser_new(run, findings, input->matrix, input->cohort->design, error);
    if (!input->rechooser)
        return false;
    g_autoptr(GPtrArray) unknown = g_ptr_array_new();
    for (size_t i = 0; i < findings->items->len; i++)
        if (!rechooser_match(input->rechooser, &findings->tested->genes[i], input->rows))
            g_ptr_array_add(unknown, (void *)gene_symbol_or_id(&findings->tested->genes[i]));
    keep_distinct_rows(input->rows, input->matrix->gene_count);
    findings_note(findings, run->report);
    if (rechooser_shares_patients(input->rechooser))
        report_note(run->report, "The job used these patients, so its genes are chosen again "
                                 "without each fold.");
    return check_signature(run, input, unknown, findings->items->len, error);
}

bool survival_input_read(Run *run, SurvivalInput *input, GError **error) {
    const Design *design = input->cohort->design;
    input->rows = g_array_new(false, false, sizeof(size_t));
    input->matrix = run_matrix_of(run, design->columns, design->sample_count, error);
    return input->matrix &&
           (run_has(run, "job") ? take_job_genes : take_listed_genes)(run, input, error);
}

void survival_input_clear(SurvivalInput *input) {
    rechooser_free(input->rechooser);
    findings_free(input->findings);
    matrix_free(input->matrix);
    cohort_free(input->cohort);
    g_clear_pointer(&input->rows, g_array_unref);
}

static GArray *same_rows(void *rows, [[maybe_unused]] const bool *held_out,
                         [[maybe_unused]] Task task, [[maybe_unused]] GError **error) {
    return g_array_ref(rows);
}

GeneChooser survival_chooser(const SurvivalInput *input) {
    return input->rechooser ? rechooser_chooser(input->rechooser)
                            : (GeneChooser){same_rows, input->rows};
}
