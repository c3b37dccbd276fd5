/* The volcano plot of a differential job. */
#include "core/figures/volcano.h"

#include "server/figures/tested.h"
#include "server/http/routes.h"
#include "server/methods/parameters.h"
#include "server/methods/run_state.h"

static const Parameter volcano_parameters[] = {
    {"height", PARAMETER_CHOICE, "By default p, unless many genes share the lowest p-value.",
     .choices = NAMES("p", "statistic")},
    {},
};

static bool take_gene(void *genes, const Cell *cells) {
    TestedGene gene = {.statistic = cells[0].number,
                       .change = cells[1].number,
                       .p = cells[2].number,
                       .q = cells[3].number};
    return g_array_append_val(genes, gene);
}

typedef struct {
    const TestedGene *gene;
    const bool *shown;
    json_t *list;
} Listing;

static bool list_gene(void *context, const Cell *names) {
    Listing *listing = context;
    const TestedGene *gene = listing->gene++;
    if (*listing->shown++)
        json_array_append_new(listing->list,
                              json_pack("{ss ss? sf sf sf sf}", "gene", names[0].text, "symbol",
                                        names[1].text, "statistic", gene->statistic, "change",
                                        gene->change, "p", gene->p, "q", gene->q));
    return true;
}

static bool get_volcano(Request *request, GError **error) {
    const Service *service = request->service;
    g_autoptr(Run) job = run_open(service->store, service->config, request->path[0], error);
    if (!job || !figure_suits(job->method, method_find("differential"), error))
        return false;
    const ResultTable *table = method_table(job->method, "genes");
    g_autoptr(GArray) genes = g_array_new(false, false, sizeof(TestedGene));
    if (!run_read_columns(job, table, NAMES("statistic", "change", "p", "q"), take_gene, genes,
                          error))
        return false;
    const char *height = member_text(request->query, "height");
    g_autofree bool *shown = g_new(bool, genes->len);
    g_autoptr(json_t) list = json_array();
    Listing listing = {(const TestedGene *)genes->data, shown, list};
    Volcano volcano =
        volcano_of(listing.gene, genes->len, run_number(job, "fdr"),
                   height ? parameter_choice(volcano_parameters, height) : HEIGHT_AUTOMATIC, shown);
    return run_read_columns(job, table, NAMES("gene", "symbol"), list_gene, &listing, error) &&
           reply_json(request,
                      json_pack("{ss sI sI sI sI sI sO}", "height",
                                volcano_parameters->choices[volcano.height], "at_lowest_p",
                                (json_int_t)volcano.at_lowest_p, "lower", (json_int_t)volcano.lower,
                                "higher", (json_int_t)volcano.higher, "not_significant",
                                (json_int_t)volcano.others, "unjudged",
                                (json_int_t)volcano.unjudged, "genes", list));
}

const Route volcano_routes[] = {
    {"GET", "/v1/jobs/{id}/figures/volcano", get_volcano,
     "The genes of a differential job that no better one hides in a volcano plot",
     GROUPS(volcano_parameters),
     .reply = "{'height':'p|statistic','at_lowest_p':'integer','lower':'integer',"
              "'higher':'integer','not_significant':'integer','unjudged':'integer',"
              "'genes':[{'+':'Gene','statistic':'number','change':'number','p':'number',"
              "'q':'number'}]}"},
    {},
};
