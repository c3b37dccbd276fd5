#include "server/datasets/study_json.h"

static bool check_length(const json_t *fields, const char *field, const char *per, GError **error) {
    size_t size = json_array_size(member(fields, field));
    size_t wanted = json_array_size(member(fields, per));
    if (!member(fields, field) || size == wanted)
        return true;
    return fail_field(error, field, "%s has %zu entries, but %s has %zu. Give one for each.", field,
                      size, per, wanted);
}

/* *text is nullptr for an entry that is null or empty, which only an `optional` field may have. */
static bool read_text(const json_t *fields, const char *field, size_t index, bool optional,
                      Matrix *matrix, const char **text, GError **error) {
    const json_t *entry = json_array_get(member(fields, field), index);
    g_autofree char *label = json_to_label(entry);
    *text = label && *label ? matrix_text(matrix, label) : nullptr;
    if (*text || (optional && !json_is_array(entry) && !json_is_object(entry)))
        return true;
    return fail_field(error, field, "Entry %zu of %s must be a text%s.", index + 1, field,
                      optional ? " or null" : " that is not empty");
}

static bool check_rows(const json_t *fields, GError **error) {
    size_t sample_count = json_array_size(member(fields, "samples"));
    const json_t *rows = member(fields, "values");
    for (size_t g = 0; g < json_array_size(rows); g++) {
        if (json_array_size(json_array_get(rows, g)) == sample_count)
            continue;
        g_autofree char *gene = json_write(json_array_get(member(fields, "genes"), g));
        return fail_field(error, "values",
                          "Row %zu of values (gene %.80s) has %zu values, but there are %zu "
                          "samples. Write null for a missing value.",
                          g + 1, gene, json_array_size(json_array_get(rows, g)), sample_count);
    }
    return true;
}

static bool read_row(const json_t *row, Matrix *matrix, size_t gene, GError **error) {
    for (size_t s = 0; s < matrix->sample_count; s++) {
        const json_t *value = json_array_get(row, s);
        matrix_row(matrix, gene)[s] = json_is_number(value) ? json_number_value(value) : NAN;
        if (json_is_number(value) || json_is_null(value))
            continue;
        g_autofree char *shown = json_write(value);
        return fail_field(error, "values",
                          "Row %zu of values (gene \"%s\"), sample \"%s\": %.80s is not a number. "
                          "Write null for a missing value.",
                          gene + 1, matrix->genes[gene].id, matrix->samples[s], shown);
    }
    return true;
}

static bool read_labels(const json_t *fields, Study *study, GError **error) {
    Matrix *matrix = study->matrix;
    study->sheet = sheet_new(matrix->samples, matrix->sample_count);
    if (!member(fields, "labels"))
        return true;
    SheetColumn *column = sheet_add_column(study->sheet, "stage");
    for (size_t s = 0; s < matrix->sample_count; s++) {
        const char *label;
        if (!read_text(fields, "labels", s, true, matrix, &label, error))
            return false;
        sheet_set(study->sheet, column, s, label);
    }
    return true;
}

bool study_from_json(const json_t *fields, Report *report, Study *study, GError **error) {
    size_t gene_count = json_array_size(member(fields, "genes"));
    size_t sample_count = json_array_size(member(fields, "samples"));
    if (gene_count == 0 || sample_count == 0)
        return fail_field(error, gene_count ? "samples" : "genes",
                          "A data set needs at least one gene and one sample.");
    if (!check_length(fields, "values", "genes", error) ||
        !check_length(fields, "symbols", "genes", error) ||
        !check_length(fields, "labels", "samples", error) || !check_rows(fields, error))
        return false;
    Matrix *matrix = study->matrix = matrix_new(gene_count, sample_count, error);
    if (!matrix)
        return false;
    for (size_t s = 0; s < sample_count; s++)
        if (!read_text(fields, "samples", s, false, matrix, &matrix->samples[s], error))
            return false;
    for (size_t g = 0; g < gene_count; g++)
        if (!read_text(fields, "genes", g, false, matrix, &matrix->genes[g].id, error) ||
            !read_text(fields, "symbols", g, true, matrix, &matrix->genes[g].symbol, error) ||
            !read_row(json_array_get(member(fields, "values"), g), matrix, g, error))
            return false;
    return read_labels(fields, study, error) && study_finish(study, report, error);
}
