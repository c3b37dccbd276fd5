/* A matrix with nothing but a header above it: R, Excel, cBioPortal, Xena, Firehose, and the
 * tables of featureCounts, HTSeq, STAR and salmon. */
#include "core/io/formats.h"

bool read_plain_matrix(Table *table, Task task, Study *study, GError **error) {
    g_autoptr(Layout) layout = layout_find(table, error);
    if (!layout)
        return false;
    layout->samples_in_rows = table->options.samples_in_rows;
    return read_values(table, layout, task, study, error);
}
