#include "core/pairs/partners.h"

#include "core/pairs/layout.h"

typedef struct {
    const Layout *layout;
    PartnerSums *sums;
} Summing;

static void sum_panel(void *context, size_t panel, G_GNUC_UNUSED int worker) {
    const Summing *summing = context;
    const Layout *layout = summing->layout;
    double *scratch = g_aligned_alloc(layout->vectors.stride, PANEL * sizeof(double), 64);
    layout->kernel->sum_partners(&layout->vectors, panel * PANEL, scratch,
                                 summing->sums + panel * PANEL);
    g_aligned_free(scratch);
}

PartnerSums *sum_partners_of_all(const PairData *data, Task task, GError **error) {
    g_autoptr(Layout) layout = layout_observed(data, task_part(task, 0, 0), error);
    if (!layout)
        return NULL;
    size_t panels = (data->gene_count + PANEL - 1) / PANEL;
    g_autofree PartnerSums *sums = g_new(PartnerSums, panels * PANEL);
    Summing summing = {layout, sums};
    return parallel_for(task, panels, sum_panel, &summing, error) ? g_steal_pointer(&sums) : NULL;
}
