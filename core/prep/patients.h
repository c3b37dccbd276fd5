/* Whose each sample is. */
#pragma once

#include "core/data/sheet.h"

/* The column with a heading such as "patient" or "subject id"; or nullptr. */
const SheetColumn *find_patient_column(const Sheet *sheet);

/* One name for each of the sheet's samples: its cell in the column `wanted` (nullptr for the
 * default), else the patient in its TCGA barcode, else its own name. The caller frees them. */
GStrv sheet_patients(const Sheet *sheet, const char *wanted, GError **error);
