/* The columns `patient` and `sample_type`, which TCGA barcodes supply where a sheet lacks them. */
#pragma once

#include "core/base/report.h"
#include "core/data/sheet.h"

void add_barcode_columns(Sheet *sheet, Report *report);

/* Without the columns that were added. */
size_t own_column_count(const Sheet *sheet);
