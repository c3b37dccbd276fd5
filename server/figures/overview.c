/* The sample check of a data set. */
#include <pthread.h>

#include "core/prep/overview.h"
#include "core/prep/scale.h"
#include "server/http/routes.h"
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
    g_autoptr(Matrix) matrix = matrices_load(service->store, dataset, NULL, 0, error);
    if (!matrix)
        return NULL;
    g_autoptr(Control) control = control_new(service->config->threads);
    g_autofree Overview *overview = overview_of(matrix, task_whole(control), error);
    return overview ? describe(overview, matrix) : NULL;
}

static bool get_overview(Request *request, GError **error) {
    /* Each holds a whole matrix, so requests take turns. */
    static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&turn);
    json_t *document = inspect(request->service, request->path[0], error);
    pthread_mutex_unlock(&turn);
    return reply_json(request, document);
}

const Route overview_routes[] = {
    {"GET", "/v1/datasets/{id}/overview", get_overview,
     "Each sample's quartiles, share missing and principal components"},
    {0},
};
