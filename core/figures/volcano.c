#include "core/figures/volcano.h"

#include <math.h>

enum {
    /* A cell is two pixels of the plot on a page, and half a point's width. */
    COLUMNS = 352,
    ROWS = 200,
    ALWAYS_SHOWN = 100,
    LONGEST_FLAT_TOP = 16,
};

static double height_of(const TestedGene *gene, VolcanoHeight height) {
    return height == HEIGHT_STATISTIC ? fabs(gene->statistic) : -log10(gene->p);
}

static bool is_judged(const TestedGene *gene) {
    return isfinite(gene->change) && isfinite(gene->statistic);
}

static size_t cell_at(double share, size_t cells) {
    return share > 0 ? (size_t)round(MIN(share, 1) * (double)cells) : 0;
}

Volcano volcano_of(const TestedGene *genes, size_t count, double fdr, VolcanoHeight height,
                   bool *shown) {
    Volcano volcano = {height};
    for (size_t g = 0; g < count; g++)
        volcano.at_lowest_p += genes[g].p == genes[0].p;
    /* Shuffles put a floor under p, where the best genes would lie in one flat line. */
    if (height == HEIGHT_AUTOMATIC)
        volcano.height = volcano.at_lowest_p > LONGEST_FLAT_TOP ? HEIGHT_STATISTIC : HEIGHT_P;
    double reach = 0, top = 0;
    for (const TestedGene *gene = genes; gene < genes + count; gene++)
        if (is_judged(gene)) {
            reach = fmax(reach, fabs(gene->change));
            top = fmax(top, height_of(gene, volcano.height));
        }
    g_autofree bool (*taken)[ROWS + 1][2] = g_malloc0_n(COLUMNS + 1, sizeof *taken);
    for (size_t g = 0; g < count; g++) {
        const TestedGene *gene = &genes[g];
        bool is_significant = gene->q <= fdr;
        if (!(shown[g] = is_judged(gene))) {
            volcano.unjudged++;
            continue;
        }
        volcano.others += !is_significant;
        volcano.higher += is_significant && gene->change > 0;
        volcano.lower += is_significant && gene->change <= 0;
        bool *cell = &taken[cell_at((gene->change / reach + 1) / 2, COLUMNS)]
                           [cell_at(height_of(gene, volcano.height) / top, ROWS)][is_significant];
        shown[g] = !*cell || g < ALWAYS_SHOWN;
        *cell = true;
    }
    return volcano;
}
