#include "core/io/barcode_columns.h"

#include <string.h>

#include "core/data/barcode.h"

typedef enum { SUPPLIED_PATIENT, SUPPLIED_TYPE, SUPPLIED_COUNT } Supplied;
static const char *const supplied_names[SUPPLIED_COUNT] = {"patient", "sample_type"};

static const char *supplied_label(const char *sample, Supplied which, Barcode *barcode) {
    static const char *const types[] = {
        [1] = "Primary Tumor",
        [2] = "Recurrent Tumor",
        [3] = "Primary Blood Derived Cancer - Peripheral Blood",
        [4] = "Recurrent Blood Derived Cancer - Bone Marrow",
        [5] = "Additional - New Primary",
        [6] = "Metastatic",
        [7] = "Additional Metastatic",
        [8] = "Human Tumor Original Cells",
        [9] = "Primary Blood Derived Cancer - Bone Marrow",
        [10] = "Blood Derived Normal",
        [11] = "Solid Tissue Normal",
        [12] = "Buccal Cell Normal",
        [13] = "EBV Immortalized Normal",
        [14] = "Bone Marrow Normal",
        [20] = "Control Analyte",
    };
    if (!barcode_parse(sample, barcode))
        return nullptr;
    if (which == SUPPLIED_PATIENT)
        return barcode->patient;
    return (size_t)barcode->type < G_N_ELEMENTS(types) ? types[barcode->type] : nullptr;
}

static void supply_column(Sheet *sheet, Supplied which, Report *report) {
    if (sheet_find(sheet, supplied_names[which]))
        return;
    SheetColumn *column = nullptr;
    for (size_t s = 0; s < sheet->sample_count; s++) {
        Barcode barcode;
        const char *label = supplied_label(sheet->samples[s], which, &barcode);
        if (label && !column)
            column = sheet_add_column(sheet, supplied_names[which]);
        if (label)
            sheet_set(sheet, column, s, label);
    }
    if (column)
        report_note(report, "The column \"%s\" comes from the samples' TCGA barcodes.",
                    column->name);
}

void add_barcode_columns(Sheet *sheet, Report *report) {
    for (Supplied which = 0; which < SUPPLIED_COUNT; which++)
        supply_column(sheet, which, report);
}

static bool is_supplied(const Sheet *sheet, const SheetColumn *column, Supplied which) {
    bool same = strcmp(column->name, supplied_names[which]) == 0;
    for (size_t s = 0; s < sheet->sample_count && same; s++) {
        Barcode barcode;
        same = g_strcmp0(column->cells[s], supplied_label(sheet->samples[s], which, &barcode)) == 0;
    }
    return same;
}

/* Told by place and content, so that it holds for a sheet that was stored and loaded again. */
size_t own_column_count(const Sheet *sheet) {
    size_t count = sheet->column_count;
    for (Supplied which = SUPPLIED_COUNT; which-- > 0;)
        count -= count > 0 && is_supplied(sheet, sheet->columns[count - 1], which);
    return count;
}
