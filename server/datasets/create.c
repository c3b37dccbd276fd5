#include "server/datasets/create.h"

#include <pthread.h>
#include <string.h>

#include "server/datasets/labels.h"
#include "server/datasets/study_json.h"
#include "server/digest.h"
#include "server/jobs/submit.h"
#include "server/store/datasets.h"

const Parameter name_fields[] = {
    {"name", PARAMETER_TEXT, "What to call it."},
    {},
};

const Parameter label_fields[] = {
    {"stage_column", PARAMETER_COLUMN,
     "The sample sheet's column of stages; by default `stage`, else its only other column."},
    {"stages", PARAMETER_STAGES, "The stages, from earliest to latest."},
    {},
};

const Parameter sheet_file_fields[] = {
    {"samples", PARAMETER_FILE, "The sample sheet, matched to the matrix by name."},
    {"encoding", PARAMETER_TEXT, "The files' text encoding, such as windows-1252, if not UTF-8."},
    {"sheet", PARAMETER_TEXT, "The worksheet of a workbook, by name or number."},
    {},
};

const Parameter matrix_file_fields[] = {
    {"matrix", PARAMETER_FILE, "The expression file: genes in rows, samples in columns.",
     .required = true},
    {"genes", PARAMETER_FILE, "A table of row ids and their symbols."},
    {"samples_in_rows", PARAMETER_BOOLEAN, "The matrix has samples in rows.", "false"},
    {"header_is_stage", PARAMETER_BOOLEAN, "Each column is headed by its stage.", "false"},
    {},
};

const Parameter matrix_json_fields[] = {
    {"genes", PARAMETER_ARRAY, "The rows' ids.", .required = true},
    {"symbols", PARAMETER_ARRAY, "A symbol or null for each gene."},
    {"samples", PARAMETER_ARRAY, "The samples' names.", .required = true},
    {"values", PARAMETER_ARRAY, "One list for each gene, with a number or null for each sample.",
     .required = true},
    {"labels", PARAMETER_ARRAY, "A stage label or null for each sample."},
    {},
};

const Parameter simulation_fields[] = {
    {"model", PARAMETER_CHOICE, "bsm plants profiles, and sig plants pairs.",
     .choices = NAMES("bsm", "sig"), .required = true},
    {"stage_count", PARAMETER_INTEGER, "By default 4 for bsm and 2 for sig.", nullptr, 2,
     MAX_STAGES},
    {"samples_per_stage", PARAMETER_INTEGER, "By default 20 for bsm and 50 for sig.", nullptr, 2,
     1e6},
    {"gene_count", PARAMETER_INTEGER, "By default 5000 for bsm and 1000 for sig.", nullptr, 1, 1e8},
    {},
};

ReadOptions read_options_of(const Config *config, const json_t *fields) {
    return (ReadOptions){.encoding = member_text(fields, "encoding"),
                         .worksheet = member_text(fields, "sheet"),
                         .stage_column = member_text(fields, "stage_column"),
                         .samples_in_rows = member_flag(fields, "samples_in_rows"),
                         .header_is_stage = member_flag(fields, "header_is_stage"),
                         .limits = config->read_limits};
}

/* `dataset` comes with a name to fall back on; one without a file has its values' checksum. */
static char *store_study(const Service *service, Study *study, const Report *report,
                         const json_t *fields, const json_t *order, NewDataset dataset,
                         GError **error) {
    const Matrix *matrix = study->matrix;
    g_auto(Labels) labels = {.sheet = g_steal_pointer(&study->sheet),
                             .notes = json_from_notes(study->sheet_report)};
    if (!labels_choose(&labels, member_text(fields, "stage_column"), order, error))
        return nullptr;
    char sha256[DIGEST_TEXT_SIZE];
    if (!dataset.sha256) {
        digest_of(matrix->values, matrix->gene_count * matrix->sample_count * sizeof(double),
                  sha256);
        dataset.sha256 = sha256;
    }
    g_autoptr(json_t) notes = json_from_notes(report);
    dataset.name = member(fields, "name") ? member_text(fields, "name") : dataset.name;
    dataset.matrix = matrix;
    dataset.labels = &labels;
    dataset.notes = notes;
    dataset.key = service->key;
    g_autoptr(Control) control = control_new(service->config->threads);
    return datasets_add(service->store, &dataset, task_whole(control), error);
}

char *dataset_from_files(const Service *service, const StudyFiles *files, const json_t *fields,
                         GError **error) {
    ReadOptions options = read_options_of(service->config, fields);
    g_autoptr(Control) control = control_new(service->config->threads);
    g_autoptr(Report) report = report_new();
    g_auto(Study) study = {};
    if (!study_read(files->matrix, files->samples, files->genes, &options,
                    files->task.control ? files->task : task_whole(control), report, &study, error))
        return nullptr;
    return store_study(service, &study, report, fields, member(fields, "stages"),
                       (NewDataset){.name = files->matrix.name, .sha256 = files->sha256}, error);
}

static bool check_size(const ReadLimits *limits, size_t genes, size_t samples, GError **error) {
    if (genes <= limits->rows && samples <= limits->samples && genes * samples <= limits->cells)
        return true;
    return fail(error, ERROR_TOO_LARGE,
                "%zu genes by %zu samples is too large: this service takes %zu rows (--max-rows), "
                "%zu samples (--max-samples) and %zu cells (--max-cells).",
                genes, samples, limits->rows, limits->samples, limits->cells);
}

char *dataset_from_json(const Service *service, const json_t *fields, GError **error) {
    g_autoptr(Report) report = report_new();
    g_auto(Study) study = {};
    if (!check_size(&service->config->read_limits, json_array_size(member(fields, "genes")),
                    json_array_size(member(fields, "samples")), error) ||
        !study_from_json(fields, report, &study, error))
        return nullptr;
    return store_study(service, &study, report, fields, member(fields, "stages"),
                       (NewDataset){.name = "Untitled study"}, error);
}

static char *store_simulated(const Service *service, Study *study, const json_t *fields,
                             NewDataset dataset, GError **error) {
    g_autoptr(GArray) levels = sheet_levels(study->sheet, sheet_find(study->sheet, "stage"));
    g_autoptr(json_t) order = json_array();
    for (size_t k = 0; k < levels->len; k++)
        json_array_append_new(order, json_string(g_array_index(levels, Level, k).value));
    g_autoptr(Report) report = report_new();
    report_note(report, "These data are simulated: no gene or sample in them is real.");
    return store_study(service, study, report, fields, order, dataset, error);
}

static size_t count_or(const json_t *fields, const char *name, size_t fallback) {
    return member(fields, name) ? (size_t)member_number(fields, name) : fallback;
}

char *dataset_from_simulation(const Service *service, const json_t *fields, GError **error) {
    const char *model = member_text(fields, "model");
    bool bsm = strcmp(model, "bsm") == 0;
    Simulation simulation = {.model = bsm ? MODEL_BSM : MODEL_SIG,
                             .stage_count = count_or(fields, "stage_count", bsm ? 4 : 2),
                             .samples_per_stage =
                                 count_or(fields, "samples_per_stage", bsm ? 20 : 50),
                             .gene_count = count_or(fields, "gene_count", bsm ? 5000 : 1000),
                             .seed = (uint64_t)member_number(fields, "seed")};
    if (!check_size(&service->config->read_limits, simulation.gene_count,
                    simulation.stage_count * simulation.samples_per_stage, error))
        return nullptr;
    size_t cells = simulation.gene_count * simulation.stage_count * simulation.samples_per_stage;
    g_autoptr(Reservation) room = budget_reserve(service->budget, cells * sizeof(double), error);
    g_auto(Study) study = {};
    g_autoptr(GArray) truth = room ? simulate_study(&simulation, &study, error) : nullptr;
    if (!truth)
        return nullptr;
    g_autoptr(json_t) request = json_pack(
        "{ss sI sI sI sI}", "model", model, "stage_count", (json_int_t)simulation.stage_count,
        "samples_per_stage", (json_int_t)simulation.samples_per_stage, "gene_count",
        (json_int_t)simulation.gene_count, "seed", (json_int_t)simulation.seed);
    NewDataset dataset = {.name = bsm ? "Simulated profiles" : "Simulated pairs",
                          .simulation = request,
                          .truth = truth};
    return store_simulated(service, &study, fields, dataset, error);
}

static char *add_example(const Service *service, GError **error) {
    g_auto(Study) study = {};
    g_autoptr(GArray) truth = simulate_study(&example_simulation, &study, error);
    if (!truth)
        return nullptr;
    const char **labels = sheet_find(study.sheet, "stage")->cells;
    g_autoptr(json_t) first_and_last =
        json_pack("{s[ss]}", "stages", labels[0], labels[study.sheet->sample_count - 1]);
    g_autoptr(json_t) request = json_pack("{ss}", "model", "example");
    NewDataset dataset = {
        .name = "Example (simulated)", .example = true, .simulation = request, .truth = truth};
    g_autofree char *id = store_simulated(service, &study, nullptr, dataset, error);
    g_autofree char *bsm = id ? job_submit(service, id, "bsm", nullptr, error) : nullptr;
    g_autofree char *sig = bsm ? job_submit(service, id, "sig", first_and_last, error) : nullptr;
    if (id && !sig)
        datasets_delete(service->store, id, true, nullptr);
    return sig ? g_steal_pointer(&id) : nullptr;
}

char *dataset_example(const Service *service, GError **error) {
    static pthread_mutex_t one_at_a_time = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&one_at_a_time);
    char *id = datasets_example(service->store);
    if (!id)
        id = add_example(service, error);
    pthread_mutex_unlock(&one_at_a_time);
    return id;
}
