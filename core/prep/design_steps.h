/* The steps of design_build, for the files that implement them. */
#pragma once

#include "core/prep/design.h"

/* design_assign, also leaving out each sample that has no cell in one of `needed`, an array of
 * SheetColumn * or nullptr. */
Design *assign_stages(const Sheet *sheet, const DesignRequest *request, const GPtrArray *needed,
                      Report *report, GError **error);

/* Numbers a column's values in order of first appearance among the design's positions. `codes` gets
 * one for each position, NO_LEVEL for an empty cell. Returns how many there are. */
constexpr size_t NO_LEVEL = SIZE_MAX;
size_t code_levels(const Design *design, const char *const *cells, size_t *codes);
/* Reads a column as numbers, by position: NAN for an empty cell and for text. Returns how many
 * cells hold text. */
size_t read_numbers(const Design *design, const SheetColumn *column, double *values);
/* Whether a column's name says that it records how the samples were processed. */
bool is_technical(const SheetColumn *column);

bool add_blocks(Design *design, const SheetColumn *column, Report *report, GError **error);
bool add_covariates(Design *design, const Sheet *sheet, const DesignRequest *request,
                    Report *report, GError **error);

/* Refuses a stage that holds both normal and tumour tissue. */
bool check_tissues(const Design *design, const Sheet *sheet, const DesignRequest *request,
                   GError **error);
/* Notes the columns that track the stages, and patients with several samples. */
void note_confounders(const Design *design, const Sheet *sheet, const DesignRequest *request,
                      Report *report);
