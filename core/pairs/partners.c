#include "core/pairs/partners.h"

#include "core/pairs/labelling.h"
#include "core/pairs/ledger.h"

typedef struct {
    const Labelling *labelling;
    size_t first;
    PartnerSums *sums;
} Summing;

static void sum_panel(void *context, size_t step, [[maybe_unused]] int worker) {
    const Summing *summing = context;
    size_t panel = summing->first + step;
    const Labelling *labelling = summing->labelling;
    double *scratch =
        g_aligned_alloc(labelling->vectors.stride, PANEL * sizeof(double), CACHE_LINE);
    labelling->kernel->sum_partners(&labelling->vectors, panel * PANEL, scratch,
                                    summing->sums + panel * PANEL);
    g_aligned_free(scratch);
}

bool sum_partners_of_panels(const PairData *data, size_t first, size_t end, PartnerSums *sums,
                            Task task, GError **error) {
    g_autoptr(Labelling) labelling = labelling_observed(data, task_part(task, 0, 0), error);
    Summing summing = {labelling, first, sums};
    return labelling && parallel_for(task, end - first, sum_panel, &summing, error);
}

PartnerSums *sum_partners_of_all(const PairData *data, Task task, GError **error) {
    g_auto(Ledger) ledger = {data};
    return ledger_complete(&ledger, PASS_PARTNERS, task, error) ? g_steal_pointer(&ledger.sums)
                                                                : nullptr;
}
