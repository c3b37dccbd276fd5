/* A progression job's scores beside those that its test gives to a rival job's pairs. */
#include "core/figures/progression.h"

#include <string.h>

#include "core/sets/overlap.h"
#include "server/figures/tested.h"
#include "server/http/routes.h"
#include "server/methods/run_state.h"
#include "server/methods/stored_rule.h"

static const Parameter comparison_parameters[] = {
    {"rival", PARAMETER_TEXT, "The id of another pair job on the same data set."},
    {"gene_sets", PARAMETER_TEXT,
     "A collection's id: only pairs whose genes share one of its sets."},
    {},
};

typedef struct {
    const Tested *tested;
    GArray *pairs;
    size_t left;
} Taking;

/* A rival's pair has no score where the job did not test its genes. */
static bool take_pair(void *context, const Cell *cells) {
    Taking *taking = context;
    if (taking->left-- == 0)
        return false;
    const Tested *tested = taking->tested;
    const Gene *a = g_hash_table_lookup(tested->rows, cells[0].text);
    const Gene *b = g_hash_table_lookup(tested->rows, cells[1].text);
    if (a && b)
        g_array_append_vals(taking->pairs, &(Item){tested_row(tested, a), tested_row(tested, b)},
                            1);
    return true;
}

/* The first `top` pairs of `job`, or with 0 its significant ones, which come first. */
static bool read_pairs(const Tested *tested, const Run *job, size_t top, GArray *pairs,
                       GError **error) {
    Taking taking = {tested, pairs, top ? top : (size_t)member_number(job->summary, "significant")};
    return run_read_columns(job, method_table(job->method, "pairs"), NAMES("gene_a", "gene_b"),
                            take_pair, &taking, error);
}

static bool read_rival(const Run *run, const Tested *tested, const char *id, GArray *pairs,
                       GError **error) {
    g_autoptr(Run) rival = run_open_earlier(run, id, error);
    if (!rival)
        return blame_field(error, "rival");
    if (!method_table(rival->method, "pairs") || strcmp(rival->dataset, run->dataset) != 0)
        return fail_field(error, "rival", "rival: job %s is no pair job on this job's data set.",
                          id);
    return read_pairs(tested, rival, run_count(run, "top"), pairs, error);
}

static Tested *open_scored_job(const Service *service, const Run *run, GError **error) {
    if (!figure_suits(run->method, method_find("progression"), error))
        return nullptr;
    g_autoptr(Tested) tested = tested_open(service, run_text(run, "job"), nullptr, error);
    if (!tested || has_stored_rule(tested->job))
        return g_steal_pointer(&tested);
    fail(error, ERROR_NOT_FOUND,
         "A %s job gives every pair a score of 0, so there is no such figure.",
         tested->job->method->name);
    return nullptr;
}

static json_t *describe_groups(const Comparison *comparison, int threads) {
    static const char *const names[] = {[FOUND_BY_OWN] = "own",
                                        [FOUND_BY_RIVAL] = "rival",
                                        [FOUND_BY_BOTH] = "both",
                                        [DRAWN] = "random"};
    g_autofree ScoredGroup *groups = g_new(ScoredGroup, PAIR_GROUPS);
    g_autoptr(Control) control = control_new(threads);
    compare_progression(comparison, task_whole(control), groups);
    json_t *items = json_array();
    for (int i = 0; i < PAIR_GROUPS; i++)
        json_array_append_new(
            items, json_pack("{ss sI so}", "group", names[i], "total", (json_int_t)groups[i].total,
                             "scores", json_from_numbers(groups[i].scores, groups[i].scored)));
    return json_pack("{so}", "groups", items);
}

static bool get_comparison(Request *request, GError **error) {
    const Service *service = request->service;
    const char *rival = member_text(request->query, "rival");
    const char *sets = member_text(request->query, "gene_sets");
    g_autoptr(Run) run = run_open(service->store, service->config, request->path[0], error);
    g_autoptr(Tested) tested = run ? open_scored_job(service, run, error) : nullptr;
    g_autoptr(StoredRule) stored =
        tested ? stored_rule_read(tested->job, tested->pairs, error) : nullptr;
    g_autoptr(GArray) own = g_array_new(false, false, sizeof(Item));
    g_autoptr(GArray) others = g_array_new(false, false, sizeof(Item));
    if (!stored || !read_pairs(tested, tested->job, run_count(run, "top"), own, error) ||
        (rival && !read_rival(run, tested, rival, others, error)))
        return false;
    g_autoptr(GPtrArray) collection = sets ? run_gene_sets(run, sets, error) : nullptr;
    g_autoptr(Annotation) annotation =
        collection
            ? annotation_new(tested->matrix->genes, tested->matrix->gene_count, collection, error)
            : nullptr;
    if (sets && !annotation)
        return blame_field(error, "gene_sets");
    Comparison comparison = {tested->labelling, &stored->rule,         own, others,
                             annotation,        run_count(run, "seed")};
    return reply_json(request, describe_groups(&comparison, service->config->threads));
}

const Route progression_figure_routes[] = {
    {"GET", "/v1/jobs/{id}/figures/progression", get_comparison,
     "The progression scores of a job's pairs, of a rival job's, and of random pairs",
     GROUPS(comparison_parameters),
     .reply =
         "{'groups':[{'group':'own|rival|both|random','total':'integer','scores':['number?']}]}"},
    {},
};
