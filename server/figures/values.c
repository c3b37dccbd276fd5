/* One gene's values, or a pair's, as a job tested them. */
#include "server/figures/documents.h"
#include "server/http/routes.h"

static const Parameter gene_parameters[] = {
    {"gene", PARAMETER_TEXT, "A gene, by id or symbol.", .required = true},
    {"partner", PARAMETER_TEXT, "A second gene."},
    {},
};

static bool get_values(Request *request, GError **error) {
    g_autoptr(Tested) tested = tested_open(request->service, request->path[0], nullptr, error);
    if (!tested)
        return false;
    g_autoptr(json_t) genes = json_array();
    for (const Parameter *parameter = gene_parameters; parameter->name; parameter++) {
        const char *name = member_text(request->query, parameter->name);
        if (!name)
            continue;
        const Gene *gene = tested_gene(tested, name, error);
        if (!gene)
            return blame_field(error, parameter->name);
        json_t *values =
            json_from_numbers(tested_values(tested, gene), tested->matrix->sample_count);
        json_array_append_new(genes, gene_document(gene, "values", values));
    }
    return reply_json(request, values_document(tested, g_steal_pointer(&genes)));
}

const Route values_routes[] = {
    {"GET", "/v1/jobs/{id}/figures/values", get_values,
     "One or two genes' values, as the job tested them", GROUPS(gene_parameters),
     .reply = "{'+':'Figure','samples':['string'],'genes':['GeneValues']}"},
    {},
};
