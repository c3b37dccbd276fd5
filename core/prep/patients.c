#include "core/prep/patients.h"

#include "core/data/barcode.h"

const SheetColumn *find_patient_column(const Sheet *sheet) {
    static const char *const names[] = {
        "patient",    "patient_id", "patient id", "_patient", "subject", "subject_id", "subject id",
        "individual", "donor",      "pair",       "pair_id",  "pair id", nullptr};
    return sheet_find_any(sheet, names);
}

GStrv sheet_patients(const Sheet *sheet, const char *wanted, GError **error) {
    const SheetColumn *column =
        wanted ? sheet_require(sheet, wanted, "patient_column", error) : find_patient_column(sheet);
    if (wanted && !column)
        return nullptr;
    GStrv patients = g_new0(char *, sheet->sample_count + 1);
    for (size_t s = 0; s < sheet->sample_count; s++) {
        Barcode barcode;
        if (column && column->cells[s])
            patients[s] = g_strdup(column->cells[s]);
        else if (barcode_parse(sheet->samples[s], &barcode))
            patients[s] = g_strdup(barcode.patient);
        else
            patients[s] = g_strdup(sheet->samples[s]);
    }
    return patients;
}
