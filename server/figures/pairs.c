/* What a pair job's figures show beside its table: random pairs, and a gene's ratios and null. */
#include "core/figures/pairs.h"

#include <string.h>

#include "core/figures/ratios.h"
#include "server/figures/documents.h"
#include "server/http/routes.h"
#include "server/methods/sig.h"

enum { BACKGROUND_PAIRS = 2000 };

static bool get_background(Request *request, GError **error) {
    g_autoptr(Tested) tested = tested_open(request->service, request->path[0], nullptr, error);
    if (!tested)
        return false;
    if (!tested->labelling)
        return fail(error, ERROR_NOT_FOUND, "A %s job tests no pairs, so it has no such figure.",
                    tested->job->method->name);
    double early[BACKGROUND_PAIRS], late[BACKGROUND_PAIRS];
    draw_correlations(tested->labelling, run_count(tested->job, "seed"), BACKGROUND_PAIRS, early,
                      late);
    return reply_json(request,
                      json_pack("{so so}", "r_early", json_from_numbers(early, BACKGROUND_PAIRS),
                                "r_late", json_from_numbers(late, BACKGROUND_PAIRS)));
}

/* Fills in the object `found`, which has only its gene yet, from that gene's row. */
static bool take_null(void *found, const Cell *cells) {
    if (strcmp(cells[table_column(&sig_nulls_table, "gene")].text, member_text(found, "gene")) != 0)
        return true;
    for (const Column *column = sig_nulls_table.columns; column->name; column++)
        json_object_set_new(found, column->name, json_from_cell(column, *cells++));
    return false;
}

static json_t *describe_ratios(const RatioHistogram *histogram, Direction direction, double bar) {
    json_t *bins = json_array();
    for (size_t bin = 0; bin < RATIO_BINS; bin++)
        json_array_append_new(bins,
                              json_pack("{sf sf sI so}", "from", ratio_bin_edge(histogram, bin),
                                        "to", ratio_bin_edge(histogram, bin + 1), "observed",
                                        (json_int_t)histogram->observed[bin], "fitted",
                                        json_from_number(histogram->fitted[bin])));
    return json_pack("{ss sf sI sI so}", "direction", direction_names[direction], "bar", bar,
                     "beyond_bar", (json_int_t)histogram->beyond_bar, "outside",
                     (json_int_t)histogram->outside, "bins", bins);
}

static json_t *describe_directions(const Tested *tested, size_t row, const json_t *stored) {
    static const char *const bar_columns[] = {[GAIN] = "gain_bar", [LOSS] = "loss_bar"};
    Null null = {member_number(stored, "mean"), member_number(stored, "sd"),
                 member_number(stored, "step_variance")};
    SigOptions options = sig_options(tested->job);
    SigStatistic sig = sig_statistic(tested->pairs->sizes, options.floor, nullptr);
    json_t *directions = json_array();
    for (Direction direction = GAIN; direction <= LOSS; direction++) {
        if (options.directions == (direction == GAIN ? DIRECTIONS_LOSS : DIRECTIONS_GAIN))
            continue;
        double bar = member_number(stored, bar_columns[direction]);
        RatioHistogram histogram =
            ratio_histogram(tested->labelling, row, &sig.base, &null, direction, bar);
        json_array_append_new(directions, describe_ratios(&histogram, direction, bar));
    }
    return directions;
}

static bool get_null(Request *request, GError **error) {
    g_autoptr(Tested) tested = tested_open(request->service, request->path[0], &sig_method, error);
    if (!tested)
        return false;
    const Gene *gene = tested_gene(tested, member_text(request->query, "gene"), error);
    if (!gene)
        return blame_field(error, "gene");
    json_t *partners = json_integer((json_int_t)tested->matrix->gene_count - 1);
    g_autoptr(json_t) document = gene_document(gene, "partners", partners);
    if (!run_read_table(tested->job, &sig_nulls_table, take_null, document, error))
        return false;
    json_object_set_new(document, "directions",
                        describe_directions(tested, tested_row(tested, gene), document));
    return reply_json(request, g_steal_pointer(&document));
}

static const Parameter null_parameters[] = {
    {"gene", PARAMETER_TEXT, "The gene, by id or symbol.", .required = true},
    {},
};

const Route pair_figure_routes[] = {
    {"GET", "/v1/jobs/{id}/figures/background", get_background,
     "The correlations of pairs drawn at random from those that the job tested",
     .reply = "{'r_early':['number?'],'r_late':['number?']}"},
    {"GET", "/v1/jobs/{id}/figures/null", get_null,
     "A gene's ratios with all its partners in a SIG job, beside its fitted null",
     GROUPS(null_parameters),
     .reply =
         "{'+':'sig_nulls','symbol':'string?','partners':'integer','directions':["
         "{'direction':'gain|loss','bar':'number','beyond_bar':'integer','outside':'integer',"
         "'bins':[{'from':'number','to':'number','observed':'integer','fitted':'number?'}]}]}"},
    {},
};
