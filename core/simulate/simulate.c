#include "core/simulate/simulate.h"

#include <string.h>

#include "core/simulate/models.h"

enum { LEAST_GENES = 10, MOST_GENES = 500000, MOST_SAMPLES = 20000, MOST_CELLS = 250000000 };

static bool check_range(const char *field, size_t value, size_t least, size_t most,
                        GError **error) {
    return (value >= least && value <= most) ||
           fail_field(error, field, "%s: this model takes %zu to %zu, not %zu.", field, least, most,
                      value);
}

static bool check_sizes(const Simulation *simulation, GError **error) {
    size_t stages = simulation->stage_count;
    if (simulation->model == MODEL_SIG && stages != 2)
        return fail_field(error, "stage_count", "stage_count: the SIG model has 2 stages, not %zu.",
                          stages);
    if (!check_range("stage_count", stages, 2, MAX_STAGES, error) ||
        !check_range("samples_per_stage", simulation->samples_per_stage,
                     simulation->model == MODEL_BSM ? 2 : 4, MOST_SAMPLES / stages, error) ||
        !check_range("gene_count", simulation->gene_count, LEAST_GENES, MOST_GENES, error))
        return false;
    size_t cells = simulation->gene_count * stages * simulation->samples_per_stage;
    return cells <= MOST_CELLS ||
           fail(error, ERROR_TOO_LARGE,
                "The study would hold %zu values, and the limit is %d. Lower gene_count or "
                "samples_per_stage.",
                cells, MOST_CELLS);
}

static char *stage_name(size_t stage, size_t count) {
    static const char *const names[][4] = {{"normal", "tumor"},
                                           {"normal", "primary", "metastatic"},
                                           {"normal", "precursor", "primary", "metastatic"}};
    return count >= 2 && count <= 4 && stage < count ? g_strdup(names[count - 2][stage])
                                                     : g_strdup_printf("stage %zu", stage + 1);
}

/* With leading zeros, so that the names sort as their numbers do. */
static const char *numbered(Matrix *matrix, const char *prefix, size_t index, size_t count) {
    char text[32];
    int width = g_snprintf(text, sizeof text, "%zu", count);
    g_snprintf(text, sizeof text, "%s%0*zu", prefix, width, index + 1);
    return matrix_text(matrix, text);
}

static void name_study(const Simulation *simulation, Study *study) {
    Matrix *matrix = study->matrix;
    for (size_t g = 0; g < matrix->gene_count; g++)
        matrix->genes[g].name = matrix->genes[g].id =
            numbered(matrix, "SIM", g, matrix->gene_count);
    for (size_t s = 0; s < matrix->sample_count; s++)
        matrix->samples[s] = numbered(matrix, "S", s, matrix->sample_count);
    study->sheet = sheet_new(matrix->samples, matrix->sample_count);
    SheetColumn *stages = sheet_add_column(study->sheet, "stage");
    for (size_t s = 0; s < matrix->sample_count; s++) {
        g_autofree char *name =
            stage_name(s / simulation->samples_per_stage, simulation->stage_count);
        sheet_set(study->sheet, stages, s, name);
    }
}

static int compare_planted(const void *first, const void *second) {
    const Planted *a = first, *b = second;
    int order = strcmp(a->gene, b->gene);
    return order ? order : g_strcmp0(a->partner, b->partner);
}

GArray *simulate_study(const Simulation *simulation, Study *study, GError **error) {
    if (!check_sizes(simulation, error))
        return nullptr;
    size_t genes = simulation->gene_count;
    study->matrix =
        matrix_new(genes, simulation->stage_count * simulation->samples_per_stage, error);
    if (!study->matrix)
        return nullptr;
    name_study(simulation, study);

    g_autofree size_t *rows = g_new(size_t, genes);
    /* The last stream, which no job with the same seed draws a shuffle from. */
    Planting planting = {simulation, study->matrix, random_stream(simulation->seed, UINT64_MAX),
                         rows, g_array_new(FALSE, FALSE, sizeof(Planted))};
    for (size_t g = 0; g < genes; g++)
        rows[g] = g;
    random_shuffle(&planting.random, rows, genes);
    (simulation->model == MODEL_BSM ? simulate_states : simulate_modules)(&planting);
    g_array_sort(planting.truth, compare_planted);
    return planting.truth;
}
