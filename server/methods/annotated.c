#include "server/methods/annotated.h"

bool annotated_read(Run *run, const char *group_by, Annotated *input, GError **error) {
    task_phase(run->task, "reading", 0, 0.1);
    input->findings = findings_read(run, run_text(run, "job"), group_by, error);
    if (!input->findings ||
        !(input->collection = run_gene_sets(run, run_text(run, "gene_sets"), error)))
        return false;
    findings_note(input->findings, run->report);
    const Matrix *tested = input->findings->tested;
    input->annotation = annotation_new(tested->genes, tested->gene_count, input->collection, error);
    return input->annotation;
}

void annotated_clear(Annotated *input) {
    annotation_free(input->annotation);
    g_clear_pointer(&input->collection, g_ptr_array_unref);
    findings_free(input->findings);
}

bool check_collection(const Run *run, GError **error) {
    if (!run_is_small(run))
        return true;
    g_autoptr(GPtrArray) collection = run_gene_sets(run, run_text(run, "gene_sets"), error);
    g_autoptr(Matrix) all = collection ? run_genes(run, error) : nullptr;
    return all && annotation_check(all->genes, all->gene_count, collection, error);
}
