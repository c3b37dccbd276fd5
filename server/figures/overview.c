/* The sample check of a data set. */
#include "core/prep/overview.h"
#include "core/prep/scale.h"
#include "server/http/routes.h"
#include "server/store/datasets.h"
#include "server/store/matrices.h"

static json_t *describe(const Overview *overview, const Matrix *matrix) {
    static const char *const quartiles[] = {"minimum", "q1", "median", "q3", "maximum"};
    json_t *samples = json_array();
    for (size_t s = 0; s < matrix->sample_count; s++) {
        const SampleOverview *sample = &overview->samples[s];
        json_t *item = json_pack("{ss}", "name", matrix->samples[s]);
        for (size_t i = 0; i < G_N_ELEMENTS(quartiles); i++)
            json_object_set_new(item, quartiles[i], json_from_number(sample->quartiles[i]));
        json_object_set_new(item, "missing_share", json_from_number(sample->missing_share));
        json_object_set_new(item, "components",
                            json_from_numbers(sample->components, overview->component_count));
        json_array_append_new(samples, item);
    }
    return json_pack("{ss sI so so}", "scale", scale_name(overview->scale), "genes_used",
                     (json_int_t)overview->genes_used, "variance_explained",
                     json_from_numbers(overview->variance_explained, overview->component_count),
                     "samples", samples);
}

static json_t *inspect(const Service *service, const char *dataset, GError **error) {
    g_autoptr(Control) control = control_new(service->config->threads);
    g_autoptr(Matrix) matrix =
        matrices_load(service->store, dataset, nullptr, 0, task_whole(control), error);
    if (!matrix)
        return nullptr;
    g_autofree Overview *overview = overview_of(matrix, task_whole(control), error);
    return overview ? describe(overview, matrix) : nullptr;
}

static bool get_overview(Request *request, GError **error) {
    const Service *service = request->service;
    g_autoptr(json_t) dataset = datasets_get(service->store, request->path[0], error);
    if (!dataset)
        return false;
    double cells = member_number(dataset, "gene_count") * member_number(dataset, "sample_count");
    g_autoptr(Reservation) room = budget_reserve(service->budget, cells * sizeof(double), error);
    return room && reply_json(request, inspect(service, request->path[0], error));
}

const Route overview_routes[] = {
    {"GET", "/v1/datasets/{id}/overview", get_overview,
     "Each sample's quartiles, share missing and principal components",
     .reply = "{'scale':'string','genes_used':'integer','variance_explained':['number?'],"
              "'samples':[{'name':'string','minimum':'number?','q1':'number?','median':'number?',"
              "'q3':'number?','maximum':'number?','missing_share':'number',"
              "'components':['number?']}]}"},
    {},
};
