#include "core/pairs/partners.h"

#include "core/pairs/labelling.h"

typedef struct {
    const Labelling *labelling;
    PartnerSums *sums;
} Summing;

static void sum_panel(void *context, size_t panel, G_GNUC_UNUSED int worker) {
    const Summing *summing = context;
    const Labelling *labelling = summing->labelling;
    double *scratch = g_aligned_alloc(labelling->vectors.stride, PANEL * sizeof(double), 64);
    labelling->kernel->sum_partners(&labelling->vectors, panel * PANEL, scratch,
                                    summing->sums + panel * PANEL);
    g_aligned_free(scratch);
}

PartnerSums *sum_partners_of_all(const PairData *data, Task task, GError **error) {
    g_autoptr(Labelling) labelling = labelling_observed(data, task_part(task, 0, 0), error);
    if (!labelling)
        return NULL;
    size_t panels = (data->gene_count + PANEL - 1) / PANEL;
    g_autofree PartnerSums *sums = g_new(PartnerSums, panels * PANEL);
    Summing summing = {labelling, sums};
    return parallel_for(task, panels, sum_panel, &summing, error) ? g_steal_pointer(&sums) : NULL;
}
