/* The steps of design_build, for the files that implement them. */
#pragma once

#include "core/prep/columns.h"

/* design_assign, also leaving out each sample that has no cell in one of `needed`, an array of
 * SheetColumn * or nullptr. */
Design *assign_stages(const Sheet *sheet, const DesignRequest *request, const GPtrArray *needed,
                      Report *report, GError **error);

bool add_blocks(Design *design, const SheetColumn *column, Report *report, GError **error);
bool add_covariates(Design *design, const Sheet *sheet, const DesignRequest *request,
                    Report *report, GError **error);

/* Refuses a stage that holds both normal and tumour tissue. */
bool check_tissues(const Design *design, const Sheet *sheet, const DesignRequest *request,
                   GError **error);
/* Notes the columns that track the stages, and patients with several samples. */
void note_confounders(const Design *design, const Sheet *sheet, const DesignRequest *request,
                      Report *report);
