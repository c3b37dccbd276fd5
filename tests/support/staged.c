#include "tests/support/check.h"

#include "tests/support/staged.h"

void staged_clear(Staged *staged) {
    design_free(staged->design);
    matrix_free(staged->matrix);
}

static void clear_rule(void *data) {
    StageRule *rule = data;
    g_free(rule->name);
    g_strfreev(rule->labels);
    g_clear_pointer(&rule->where, g_array_unref);
}

GArray *stage_rules(const char *stages) {
    GArray *rules = g_array_new(FALSE, FALSE, sizeof(StageRule));
    g_array_set_clear_func(rules, clear_rule);
    g_auto(GStrv) names = g_strsplit(stages, ",", -1);
    for (GStrv name = names; *name; name++) {
        StageRule rule = {g_strdup(*name), g_strsplit(*name, "+", -1)};
        g_array_append_val(rules, rule);
    }
    return rules;
}

Staged stage_study(const Study *study, const char *stages, const char *blocks) {
    g_autoptr(GError) error = nullptr;
    g_autoptr(GArray) rules = stage_rules(stages);
    DesignRequest request = {.stage_column = "stage", .stages = rules, .blocks = blocks};
    Design *design = design_build(study->sheet, &request, nullptr, &error);
    assert_ok(design, error);
    return (Staged){design, matrix_select(study->matrix, design->columns, design->sample_count,
                                          (Task){}, nullptr)};
}

Staged shared_staged(const char *folder, const char *stages, const char *blocks) {
    const char *path = shared_data(folder);
    g_autofree char *matrix = g_build_filename(path, "expression.tsv.gz", nullptr);
    g_autofree char *samples = g_build_filename(path, "samples.tsv", nullptr);
    g_autoptr(GError) error = nullptr;
    g_autoptr(Report) report = report_new();
    g_auto(Study) study = {};
    assert_ok(study_read((InputFile){matrix, "matrix", "matrix"},
                         (InputFile){samples, "samples", "samples"}, (InputFile){},
                         &(ReadOptions){}, (Task){}, report, &study, &error),
              error);
    return stage_study(&study, stages, blocks);
}

Matrix *named_matrix(size_t gene_count, size_t sample_count, const double *values) {
    Matrix *matrix = matrix_new(gene_count, sample_count, nullptr);
    char name[32];
    for (size_t g = 0; g < gene_count; g++) {
        g_snprintf(name, sizeof name, "g%zu", g);
        matrix->genes[g].name = matrix->genes[g].id = matrix_text(matrix, name);
    }
    for (size_t s = 0; s < sample_count; s++) {
        g_snprintf(name, sizeof name, "s%zu", s);
        matrix->samples[s] = matrix_text(matrix, name);
    }
    if (values)
        memcpy(matrix->values, values, gene_count * sample_count * sizeof(double));
    return matrix;
}

size_t row_named(const Matrix *matrix, const char *name) {
    for (size_t g = 0; g < matrix->gene_count; g++)
        if (strcmp(matrix->genes[g].name, name) == 0)
            return g;
    fail_msg("no gene %s", name);
}
