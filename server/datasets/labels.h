/* Giving a data set's samples their stages. */
#pragma once

#include "core/prep/design.h"
#include "server/store/sheets.h"

/* Completes `labels`, which has its sheet and notes, with a stage column and a settled order of
 * stages. Either may be nullptr. Fails where the order does not fit the sheet. */
bool labels_choose(Labels *labels, const char *stage_column, const json_t *order, GError **error);

/* Makes a change to a stored data set: a new sheet with its notes, a stage column, an order, or
 * several. What is nullptr stays as it was, as far as it still applies. Takes `sheet`. */
bool labels_change(Store *store, const char *dataset, Labels *current, Sheet *sheet, json_t *notes,
                   const char *stage_column, const json_t *order, GError **error);

/* A list of {"name", "stage", "annotations"}. */
json_t *labels_list_samples(const Labels *labels, Page page, GError **error);
