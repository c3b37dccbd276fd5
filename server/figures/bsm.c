/* The heat map and the profiles of a BSM job. Both choose their genes as the table `genes` does. */
#include "server/methods/bsm.h"

#include "core/figures/means.h"
#include "server/figures/documents.h"
#include "server/http/routes.h"
#include "server/http/selection.h"
#include "server/store/jobs.h"

enum { MOST_HEAT_MAP_CELLS = 500000 };
/* Four decimals are more than any colour shows, and a third of the text. */
constexpr double HEAT_MAP_STEPS = 1e4;

typedef struct {
    Tested *tested;
    json_t *job, *query;
    Selection selection;
} Chosen;

static void chosen_clear(Chosen *chosen) {
    json_decref(chosen->query);
    json_decref(chosen->job);
    tested_close(chosen->tested);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Chosen, chosen_clear)

static bool choose_genes(const Request *request, Chosen *chosen, GError **error) {
    const char *id = request->path[0];
    chosen->tested = tested_open(request->service, id, &bsm_method, error);
    chosen->job = chosen->tested ? jobs_get(request->service->store, id, error) : nullptr;
    if (chosen->job)
        chosen->query =
            selection_read(chosen->job, method_table(&bsm_method, "genes"), request->route->query,
                           request->query, &chosen->selection, error);
    return chosen->query;
}

static json_t *rounded_values(const Tested *tested, const Gene *gene) {
    const double *values = tested_values(tested, gene);
    json_t *rounded = json_array();
    for (size_t p = 0; p < tested->matrix->sample_count; p++)
        json_array_append_new(rounded,
                              json_from_number(round(values[p] * HEAT_MAP_STEPS) / HEAT_MAP_STEPS));
    return rounded;
}

static bool get_heat_map(Request *request, GError **error) {
    g_auto(Chosen) chosen = {};
    if (!choose_genes(request, &chosen, error))
        return false;
    const Tested *tested = chosen.tested;
    Page page = {MIN((size_t)member_number(chosen.query, "limit"),
                     MOST_HEAT_MAP_CELLS / tested->matrix->sample_count)};
    g_autoptr(json_t) list = results_page(request->service->store, &chosen.selection, page, error);
    if (!list)
        return false;
    json_t *rows = member(list, "items");
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_t *row = json_array_get(rows, i);
        const Gene *gene = tested_gene(tested, member_text(row, "gene"), error);
        if (!gene)
            return false;
        json_object_set_new(row, "values", rounded_values(tested, gene));
    }
    json_t *document = values_document(tested, json_incref(rows));
    json_object_set(document, "total", member(list, "total"));
    return reply_json(request, document);
}

static json_t *describe_means(const StageMeans *means, const Design *design) {
    json_t *list = json_array();
    for (size_t k = 0; k < design->stage_count; k++)
        json_array_append_new(list, json_from_number(stage_mean(means, k)));
    return list;
}

/* The genes of one profile. */
typedef struct {
    json_t *document; /* belongs to the reply */
    StageMeans means;
    size_t count;
} Group;

static Group *group_of(GHashTable *groups, json_t *profiles, const char *profile,
                       const char *class) {
    Group *group = g_hash_table_lookup(groups, profile);
    if (!group) {
        group = g_new0(Group, 1);
        group->document = json_pack("{ss ss s[]}", "profile", profile, "class", class, "genes");
        json_array_append_new(profiles, group->document);
        g_hash_table_insert(groups, g_strdup(profile), group);
    }
    return group;
}

static void add_to_group(Group *group, const Tested *tested, const Gene *gene, size_t lines) {
    const Design *design = tested->job->design;
    stage_means_add(&group->means, design, tested_values(tested, gene));
    if (group->count++ >= lines)
        return;
    StageMeans own = {};
    stage_means_add(&own, design, tested_values(tested, gene));
    json_array_append_new(member(group->document, "genes"),
                          gene_document(gene, "means", describe_means(&own, design)));
}

static void finish_group([[maybe_unused]] void *profile, void *value, void *design) {
    Group *group = value;
    json_object_set_new(group->document, "count", json_integer((json_int_t)group->count));
    json_object_set_new(group->document, "means", describe_means(&group->means, design));
}

static json_t *describe_profiles(const Chosen *chosen, ResultCursor *cursor, GError **error) {
    const ResultTable *table = chosen->selection.table;
    g_autoptr(json_t) profiles = json_array();
    g_autoptr(GHashTable) groups = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    size_t left = (size_t)member_number(chosen->query, "limit");
    size_t lines = (size_t)member_number(chosen->query, "lines");
    size_t name = table_column(table, "gene"), profile = table_column(table, "profile");
    size_t class = table_column(table, "class");
    for (const Cell *cells; left-- > 0 && (cells = results_next(cursor, error));) {
        const Gene *gene = tested_gene(chosen->tested, cells[name].text, error);
        if (!gene)
            return nullptr;
        add_to_group(group_of(groups, profiles, cells[profile].text, cells[class].text),
                     chosen->tested, gene, lines);
    }
    g_hash_table_foreach(groups, finish_group, (void *)chosen->tested->job->design);
    return *error ? nullptr : g_steal_pointer(&profiles);
}

static bool get_profiles(Request *request, GError **error) {
    g_auto(Chosen) chosen = {};
    if (!choose_genes(request, &chosen, error))
        return false;
    g_autoptr(ResultCursor) cursor =
        results_open(request->service->store, &chosen.selection, error);
    json_t *profiles = cursor ? describe_profiles(&chosen, cursor, error) : nullptr;
    if (!profiles)
        return false;
    json_t *document = figure_document(chosen.tested);
    json_object_set_new(document, "profiles", profiles);
    return reply_json(request, document);
}

static const Parameter heat_map_parameters[] = {
    {"limit", PARAMETER_INTEGER,
     "The most genes to give; fewer where they would pass 500,000 values.", "2500", 1, 10000},
    {},
};

static const Parameter profile_parameters[] = {
    {"limit", PARAMETER_INTEGER, "The most genes to count.", "10000000", 1, 1e7},
    {"lines", PARAMETER_INTEGER, "How many genes of each profile get their own means.", "25", 0,
     100},
    {},
};

const Route bsm_figure_routes[] = {
    {"GET", "/v1/jobs/{id}/figures/heatmap", get_heat_map,
     "Rows of a BSM job's table genes, each with its values", GROUPS(heat_map_parameters),
     .open_query = true, .filters = "bsm_genes",
     .reply = "{'+':'Figure','samples':['string'],'total':'integer',"
              "'genes':[{'+':'bsm_genes','values':['number?']}]}"},
    {"GET", "/v1/jobs/{id}/figures/profiles", get_profiles,
     "Rows of a BSM job's table genes by profile, with their mean in each stage",
     GROUPS(profile_parameters), .open_query = true, .filters = "bsm_genes",
     .reply = "{'+':'Figure','profiles':[{'profile':'string','class':'string','count':'integer',"
              "'means':['number?'],'genes':[{'+':'Gene','means':['number?']}]}]}"},
    {},
};
