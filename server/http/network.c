/* A job's pairs as a graph for Cytoscape, Gephi, igraph and their like. The nodes come first in
 * both formats, so the rows are read twice: for the nodes at once, and for the edges as they are
 * sent. */
#include <string.h>

#include "server/http/graph.h"
#include "server/http/routes.h"
#include "server/http/selection.h"
#include "server/http/set_filter.h"
#include "server/http/stream.h"
#include "server/methods/findings.h"
#include "server/store/jobs.h"

/* A row of `pairs` begins with its two genes and their two symbols. */
enum { GENE_CELLS = 4 };

static const Parameter network_parameters[] = {
    {"format", PARAMETER_CHOICE, "GraphML, or Cytoscape's JSON.", "\"graphml\"",
     .choices = NAMES("graphml", "cyjs")},
    {"set", PARAMETER_TEXT, "Only pairs whose genes are both in this gene set."},
    {"gene_sets", PARAMETER_TEXT,
     "The id of the set's collection; by default the newest that has such a set."},
    {"limit", PARAMETER_INTEGER, "At most this many pairs; by default all.", nullptr, 1, 1e9},
    {},
};

static const Column node_columns[] = {
    {"name", COLUMN_TEXT},
    {"symbol", COLUMN_SYMBOL},
    {"gains", COLUMN_INTEGER},
    {"losses", COLUMN_INTEGER},
    {},
};

typedef struct {
    const ResultTable *table;
    SetFilter *set; /* or nullptr */
    size_t limit, taken;
    ResultCursor *cursor;
    GArray *edge_columns;
    GraphWriter writer;
} Network;

static void network_free(Network *network) {
    g_clear_pointer(&network->set, set_filter_free);
    g_clear_pointer(&network->cursor, results_close);
    g_array_unref(network->edge_columns);
    g_free(network);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Network, network_free)

static bool is_in_set(SetFilter *set, const Cell *cells) {
    return set_filter_passes(set, cells[0].text, cells[2].text) &&
           set_filter_passes(set, cells[1].text, cells[3].text);
}

static const Cell *next_pair(Network *network, GError **error) {
    if (network->taken++ == network->limit)
        return nullptr;
    const Cell *cells;
    do
        cells = results_next(network->cursor, error);
    while (cells && network->set && !is_in_set(network->set, cells));
    return cells;
}

static bool rewind_pairs(Network *network, Store *store, const Selection *selection,
                         GError **error) {
    g_clear_pointer(&network->cursor, results_close);
    network->taken = 0;
    return (network->cursor = results_open(store, selection, error));
}

typedef struct {
    const char *gene, *symbol;
    size_t gains, losses;
} Node;

static bool write_nodes(Network *network, GString *out, GError **error) {
    g_autoptr(GHashTable) by_gene = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) nodes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GStringChunk) text = g_string_chunk_new(4096);
    for (const Cell *cells; (cells = next_pair(network, error));) {
        bool is_loss = strcmp(finding_direction(network->table, cells), "loss") == 0;
        for (int side = 0; side < 2; side++) {
            Node *node = g_hash_table_lookup(by_gene, cells[side].text);
            if (!node) {
                const char *symbol = cells[2 + side].text;
                g_ptr_array_add(nodes, node = g_new(Node, 1));
                *node = (Node){g_string_chunk_insert(text, cells[side].text),
                               symbol ? g_string_chunk_insert(text, symbol) : nullptr};
                g_hash_table_insert(by_gene, (void *)node->gene, node);
            }
            node->gains += !is_loss;
            node->losses += is_loss;
        }
    }
    for (size_t i = 0; i < nodes->len; i++) {
        const Node *node = nodes->pdata[i];
        graph_node(&network->writer, out, node->gene,
                   (Cell[]){text_cell(node->symbol ? node->symbol : node->gene),
                            text_cell(node->symbol), number_cell(node->gains),
                            number_cell(node->losses)});
    }
    return !*error;
}

static bool write_edge(void *source, GString *out, GError **error) {
    Network *network = source;
    const Cell *cells = next_pair(network, error);
    if (!cells) {
        graph_end(&network->writer, out);
        return false;
    }
    size_t stored = table_width(network->table) - GENE_CELLS;
    g_autofree Cell *attributes = g_new(Cell, stored + 1);
    memcpy(attributes, cells + GENE_CELLS, stored * sizeof(Cell));
    attributes[stored] = text_cell(finding_direction(network->table, cells));
    graph_edge(&network->writer, out, cells[0].text, cells[1].text, attributes);
    return true;
}

/* Every edge gets a direction, also where the table has none. */
static Network *network_new(const ResultTable *table, const json_t *query) {
    GArray *columns = g_array_new(true, true, sizeof(Column));
    g_array_append_vals(columns, table->columns + GENE_CELLS, table_width(table) - GENE_CELLS);
    if (table_column(table, "direction") < 0)
        g_array_append_vals(columns, &(Column){"direction", COLUMN_TEXT}, 1);
    bool is_json = strcmp(member_text(query, "format"), "cyjs") == 0;
    Network *network = g_new(Network, 1);
    *network = (Network){
        .table = table,
        .limit = member(query, "limit") ? (size_t)member_number(query, "limit") : SIZE_MAX,
        .edge_columns = columns,
        .writer = {is_json ? GRAPH_CYJS : GRAPH_GRAPHML, node_columns, (Column *)columns->data}};
    return network;
}

/* Makes the query take the pairs that a pathways job took, from its collection. */
static bool follow_pathways(Store *store, const json_t *parameters, json_t *texts, GError **error) {
    g_autoptr(json_t) defaults = json_pack("{sO}", "gene_sets", member(parameters, "gene_sets"));
    if (member(parameters, "top")) {
        g_autoptr(json_t) job = jobs_get(store, member_text(parameters, "job"), error);
        if (!job)
            return false;
        Selection all = {member_text(job, "id"),
                         findings_table(method_find(member_text(job, "method")))};
        Page last = {.limit = 1, .offset = (size_t)member_number(parameters, "top") - 1};
        g_autoptr(json_t) page = results_page(store, &all, last, error);
        if (!page)
            return false;
        const json_t *lowest = member(json_array_get(member(page, "items"), 0), "score");
        g_autofree char *score = lowest ? json_write(lowest) : nullptr;
        json_object_set_new(defaults, "max_q", json_string("1"));
        json_object_set_new(defaults, "min_score", json_string(score ? score : "0"));
    }
    json_object_update_missing(texts, defaults);
    return true;
}

/* The document of the job that holds the pairs. */
static json_t *pair_job(Store *store, const char *id, json_t *texts, GError **error) {
    g_autoptr(json_t) job = jobs_get_succeeded(store, id, error);
    if (!job)
        return nullptr;
    const char *method = member_text(job, "method");
    const json_t *parameters = member(job, "parameters");
    if (method_table(method_find(method), "pairs"))
        return g_steal_pointer(&job);
    if (strcmp(method, "pathways") != 0)
        fail(error, ERROR_NOT_FOUND, "A %s job has no pairs, and so no network.", method);
    else if (follow_pathways(store, parameters, texts, error))
        return jobs_get(store, member_text(parameters, "job"), error);
    return nullptr;
}

static bool get_network(Request *request, GError **error) {
    Store *store = request->service->store;
    g_autoptr(json_t) job = pair_job(store, request->path[0], request->query, error);
    if (!job)
        return false;
    const ResultTable *table = findings_table(method_find(member_text(job, "method")));
    Selection selection;
    g_autoptr(json_t) query =
        selection_read(job, table, request->route->query, request->query, &selection, error);
    if (!query)
        return false;
    g_autoptr(Network) network = network_new(table, query);
    const char *set = member_text(query, "set");
    if (set && !(network->set = set_filter_new(store, member_text(query, "gene_sets"), set, error)))
        return false;

    g_autofree char *name =
        g_strdup_printf("%s-%s-network", member_text(job, "method"), selection.job);
    g_autoptr(GString) start = g_string_new("");
    graph_start(&network->writer, start, name);
    if (!rewind_pairs(network, store, &selection, error) || !write_nodes(network, start, error) ||
        !rewind_pairs(network, store, &selection, error))
        return false;
    graph_middle(&network->writer, start);
    const char *type =
        network->writer.format == GRAPH_CYJS ? "application/json" : "application/graphml+xml";
    reply_stream(request, type, g_steal_pointer(&start), write_edge, g_steal_pointer(&network),
                 (GDestroyNotify)network_free);
    g_autofree char *file = g_strconcat(name, ".", member_text(query, "format"), nullptr);
    reply_as_file(request, file);
    return true;
}

const Route network_routes[] = {
    {"GET", "/v1/jobs/{id}/network", get_network,
     "A job's pairs as a graph, with the filters of its table pairs", GROUPS(network_parameters),
     .open_query = true, .filters = "*_pairs", .media = NAMES("application/graphml+xml"),
     .reply =
         "{'data':'object','elements':{'nodes':[{'data':'object'}],'edges':[{'data':'object'}]}}"},
    {},
};
