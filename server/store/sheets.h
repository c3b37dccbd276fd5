/* The labels of stored data sets. */
#pragma once

#include "core/data/sheet.h"
#include "server/json.h"
#include "server/store/store.h"

/* A sample sheet, and what makes stages of it. It owns all its members. */
typedef struct {
    char *id; /* nullptr until it is stored */
    Sheet *sheet;
    char *stage_column;  /* or nullptr */
    json_t *stage_order; /* the parameter `stages`; empty when there is no order */
    json_t *notes;       /* from reading the sheet */
    json_t *description; /* {"stages", "columns", "notes"}; not loaded */
} Labels;

void labels_clear(Labels *labels);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Labels, labels_clear)

/* The labels that `job` was given; or, when it is nullptr, the data set's current ones. */
bool sheets_load(Store *store, const char *dataset, const char *job, Labels *labels,
                 GError **error);
/* Makes these the current labels. */
bool sheets_replace(Store *store, const char *dataset, const Labels *labels, GError **error);
