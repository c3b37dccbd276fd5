#include "server/store/datasets.h"
#include "server/datasets/create.h"
#include "server/datasets/labels.h"
#include "server/figures/tested.h"
#include "server/http/body.h"
#include "server/http/routes.h"
#include "server/store/matrices.h"

/* Takes `id`. */
static bool reply_new_dataset(Request *request, char *id, GError **error) {
    g_autofree char *owned = id;
    return owned && reply_created(request, MHD_HTTP_CREATED, "/v1/datasets",
                                  datasets_get(request->service->store, owned, error));
}

static bool post_dataset(Request *request, GError **error) {
    const Body *body = request->body;
    if (!body_is_form(body))
        return reply_new_dataset(
            request, dataset_from_json(request->service, request->fields, error), error);
    StudyFiles files = {body_file(body, "matrix"), body_file(body, "samples"),
                        body_file(body, "genes"), body_file_sha256(body, "matrix")};
    return reply_new_dataset(
        request, dataset_from_files(request->service, &files, request->fields, error), error);
}

static bool post_simulated(Request *request, GError **error) {
    return reply_new_dataset(
        request, dataset_from_simulation(request->service, request->fields, error), error);
}

static bool post_example(Request *request, GError **error) {
    return reply_new_dataset(request, dataset_example(request->service, error), error);
}

static bool list_datasets(Request *request, GError **error) {
    return reply_json(request,
                      datasets_list(request->service->store, page_of(request->query), error));
}

static bool get_dataset(Request *request, GError **error) {
    return reply_json(request, datasets_get(request->service->store, request->path[0], error));
}

static bool delete_dataset(Request *request, GError **error) {
    if (!datasets_delete(request->service->store, request->path[0],
                         member_flag(request->query, "with_jobs"), error))
        return false;
    tested_forget();
    queue_refresh(request->service->queue);
    return reply_empty(request);
}

static bool list_samples(Request *request, GError **error) {
    g_auto(Labels) labels = {};
    return sheets_load(request->service->store, request->path[0], nullptr, &labels, error) &&
           reply_json(request, labels_list_samples(&labels, page_of(request->query), error));
}

static bool put_samples(Request *request, GError **error) {
    const Service *service = request->service;
    const json_t *fields = request->fields;
    g_auto(Labels) labels = {};
    if (!sheets_load(service->store, request->path[0], nullptr, &labels, error))
        return false;
    InputFile file = body_file(request->body, "samples");
    ReadOptions options = read_options_of(service->config, fields);
    g_autoptr(Report) report = report_new();
    Sheet *sheet = nullptr;
    if (file.path && !(sheet = sheet_read(file, labels.sheet->samples, labels.sheet->sample_count,
                                          &options, report, error)))
        return false;
    g_autoptr(json_t) notes = json_from_notes(report);
    return labels_change(service->store, request->path[0], &labels, sheet, notes,
                         options.stage_column, member(fields, "stages"), error) &&
           get_dataset(request, error);
}

static bool list_genes(Request *request, GError **error) {
    const json_t *query = request->query;
    Page page = page_of(query);
    size_t sample_limit = (size_t)member_number(query, "sample_limit");
    if (page.limit * sample_limit > 1000000)
        return fail_field(error, "limit", "limit times sample_limit may be 1000000 at most.");
    return reply_json(request,
                      matrices_genes(request->service->store, request->path[0],
                                     member_text(query, "search"), sample_limit, page, error));
}

static bool get_gene(Request *request, GError **error) {
    return reply_json(
        request, matrices_gene(request->service->store, request->path[0], request->path[1], error));
}

static bool get_truth(Request *request, GError **error) {
    return reply_json(request, datasets_truth(request->service->store, request->path[0],
                                              page_of(request->query), error));
}

static const Parameter delete_parameters[] = {
    {"with_jobs", PARAMETER_BOOLEAN, "Delete its jobs too.", "false"},
    {},
};

static const Parameter gene_list_parameters[] = {
    {"search", PARAMETER_TEXT, "Only rows whose name or symbol contains this."},
    {"sample_limit", PARAMETER_INTEGER, "How many of each row's first values to give.", "0", 0,
     1e6},
    {},
};

const Route dataset_routes[] = {
    {"POST", "/v1/datasets", post_dataset, "Upload a data set",
     .json = GROUPS(name_fields, matrix_json_fields, label_fields),
     .form = GROUPS(name_fields, matrix_file_fields, sheet_file_fields, label_fields),
     .status = 201, .reply = "'DatasetWithSamples'"},
    {"POST", "/v1/datasets/simulated", post_simulated, "Simulate a data set",
     .json = GROUPS(name_fields, simulation_fields, seed_parameters), .status = 201,
     .reply = "'DatasetWithSamples'"},
    {"POST", "/v1/datasets/example", post_example, "The example, made with its jobs if need be",
     .status = 201, .reply = "'DatasetWithSamples'"},
    {"GET", "/v1/datasets", list_datasets, "The data sets, newest first", GROUPS(page_parameters),
     .reply = PAGE_OF("'Dataset'")},
    {"GET", "/v1/datasets/{id}", get_dataset, "One data set", .reply = "'DatasetWithSamples'"},
    {"DELETE", "/v1/datasets/{id}", delete_dataset, "Delete a data set", GROUPS(delete_parameters),
     .status = 204},
    {"GET", "/v1/datasets/{id}/samples", list_samples, "The samples, with their stages and labels",
     GROUPS(page_parameters),
     .reply = PAGE_OF("{'name':'string','stage':'string?','annotations':{'*':'string?'}}")},
    {"PUT", "/v1/datasets/{id}/samples", put_samples, "Give a new sheet, stage column or order",
     .json = GROUPS(label_fields), .form = GROUPS(sheet_file_fields, label_fields),
     .reply = "'DatasetWithSamples'"},
    {"GET", "/v1/datasets/{id}/genes", list_genes, "The rows, with their first values",
     GROUPS(page_parameters, gene_list_parameters), .reply = PAGE_OF("'GeneValues'")},
    {"GET", "/v1/datasets/{id}/genes/{gene}", get_gene, "One row's values, as uploaded",
     .reply = "{'+':'GeneValues','samples':['string']}"},
    {"GET", "/v1/datasets/{id}/truth", get_truth, "What a simulation planted",
     GROUPS(page_parameters),
     .reply = PAGE_OF("{'gene':'string?','profile':'string?','gene_a':'string?',"
                      "'gene_b':'string?','direction':'string?'}")},
    {},
};
