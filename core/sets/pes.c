/* The pathway enrichment score.
 *
 * Once gene names are shuffled, a pathway is a random set of its size. So one shuffle serves every
 * pathway: the symbols join a growing set in random order, and each size is scored in passing. */
#include <math.h>

#include "core/base/memory.h"
#include "core/base/random.h"
#include "core/sets/pathways.h"
#include "core/stats/fdr.h"
#include "core/stats/ranks.h"

enum { WORD = 64 };

typedef struct {
    uint32_t partner, rank;
} Edge;

/* The pairs of each symbol are edges[starts[symbol]] up to edges[starts[symbol + 1]]. */
typedef struct {
    size_t symbol_count, pair_count;
    size_t *starts;
    Edge *edges;
} Graph;

static void graph_clear(Graph *graph) {
    g_free(graph->starts);
    g_free(graph->edges);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Graph, graph_clear)

static bool graph_build(Graph *graph, const Annotation *annotation, const GArray *pairs,
                        GError **error) {
    *graph =
        (Graph){annotation->symbol_count, pairs->len, g_new0(size_t, annotation->symbol_count + 1),
                try_new(Edge, 2 * (size_t)pairs->len, error)};
    if (!graph->edges)
        return false;
    const Item *items = (const Item *)pairs->data;
    for (size_t rank = 0; rank < pairs->len; rank++) {
        graph->starts[annotation->symbol_of[items[rank].a]]++;
        graph->starts[annotation->symbol_of[items[rank].b]]++;
    }
    for (size_t symbol = 0; symbol < graph->symbol_count; symbol++)
        graph->starts[symbol + 1] += graph->starts[symbol];
    for (uint32_t rank = 0; rank < pairs->len; rank++) {
        size_t a = annotation->symbol_of[items[rank].a], b = annotation->symbol_of[items[rank].b];
        graph->edges[--graph->starts[a]] = (Edge){b, rank};
        graph->edges[--graph->starts[b]] = (Edge){a, rank};
    }
    return true;
}

/* A set of symbols, and the pairs inside it as one bit for each rank. */
typedef struct {
    bool *members;
    uint64_t *inside;
    size_t hits;
} Subgraph;

static Subgraph subgraph_empty(const Graph *graph) {
    return (Subgraph){g_new0(bool, graph->symbol_count),
                      g_new0(uint64_t, graph->pair_count / WORD + 1)};
}

static void subgraph_clear(Subgraph *subgraph) {
    g_free(subgraph->members);
    g_free(subgraph->inside);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Subgraph, subgraph_clear)

static void subgraph_add(Subgraph *subgraph, const Graph *graph, size_t symbol) {
    subgraph->members[symbol] = true;
    for (size_t i = graph->starts[symbol]; i < graph->starts[symbol + 1]; i++) {
        Edge edge = graph->edges[i];
        if (!subgraph->members[edge.partner])
            continue;
        /* A pair of two rows with one symbol comes by twice. */
        uint64_t bit = UINT64_C(1) << edge.rank % WORD;
        subgraph->hits += !(subgraph->inside[edge.rank / WORD] & bit);
        subgraph->inside[edge.rank / WORD] |= bit;
    }
}

/* The walk is kept in whole numbers: a hit adds N - H, and any other pair takes off H. */
static double subgraph_pes(const Subgraph *subgraph, const Graph *graph) {
    int64_t all = (int64_t)graph->pair_count, hits = (int64_t)subgraph->hits, seen = 0, widest = 0;
    if (hits == 0 || hits == all)
        return 0;
    for (int64_t word = 0; seen < hits; word++)
        for (uint64_t bits = subgraph->inside[word]; bits; bits &= bits - 1, seen++) {
            int64_t before = seen * all - (word * WORD + __builtin_ctzll(bits)) * hits;
            widest = MAX(widest, MAX(-before, before + all - hits));
        }
    return (double)widest / sqrt((double)hits * (double)(all - hits) * (double)all);
}

typedef struct {
    const Graph *graph;
    PathwayScore *scores;
    uint64_t seed;
    const Ranked *by_size; /* the sets with a score above 0 */
    size_t count;
    size_t *reached; /* by worker and place in by_size: the shuffles that scored as high */
} Scoring;

static void score_set(void *context, size_t index, [[maybe_unused]] int worker) {
    const Scoring *scoring = context;
    PathwayScore *score = &scoring->scores[index];
    g_auto(Subgraph) subgraph = subgraph_empty(scoring->graph);
    for (size_t i = 0; i < score->set->size; i++)
        subgraph_add(&subgraph, scoring->graph, score->set->members[i]);
    score->hits = subgraph.hits;
    score->pes = subgraph_pes(&subgraph, scoring->graph);
}

static void score_shuffle(void *context, size_t shuffle, int worker) {
    const Scoring *scoring = context;
    const Graph *graph = scoring->graph;
    g_auto(Subgraph) subgraph = subgraph_empty(graph);
    Random random = random_stream(scoring->seed, shuffle);
    size_t size = 0, scored_hits = 0, *reached = scoring->reached + (size_t)worker * scoring->count;
    double pes = 0;
    for (size_t i = 0; i < scoring->count; i++) {
        const PathwayScore *score = &scoring->scores[scoring->by_size[i].index];
        while (size < score->set->size) {
            size_t symbol = random_below(&random, graph->symbol_count);
            if (subgraph.members[symbol])
                continue;
            subgraph_add(&subgraph, graph, symbol);
            size++;
        }
        if (subgraph.hits != scored_hits) {
            pes = subgraph_pes(&subgraph, graph);
            scored_hits = subgraph.hits;
        }
        reached[i] += pes >= score->pes - 1e-12;
    }
}

static int compare_scores(const void *left, const void *right) {
    const PathwayScore *a = left, *b = right;
    return a->p != b->p ? (a->p > b->p) - (a->p < b->p) : (a->pes < b->pes) - (a->pes > b->pes);
}

GArray *score_pathways(const Annotation *annotation, const GArray *pairs, size_t permutations,
                       uint64_t seed, Task task, GError **error) {
    g_autoptr(GArray) rows = g_array_new(false, false, sizeof(PathwayScore));
    for (size_t s = 0; s < annotation->set_count; s++)
        if (annotation->sets[s].size >= 2)
            g_array_append_vals(rows, &(PathwayScore){&annotation->sets[s]}, 1);
    g_auto(Graph) graph = {};
    Scoring scoring = {&graph, (PathwayScore *)rows->data, seed};
    if (!graph_build(&graph, annotation, pairs, error) ||
        !parallel_for(task_part(task, 0, 0.05), rows->len, score_set, &scoring, error))
        return nullptr;

    size_t workers = (size_t)task_threads(task), count = rows->len;
    g_autofree double *values = g_new(double, count);
    g_autofree Ranked *by_size = g_new(Ranked, 2 * count + 1);
    g_autofree size_t *reached = g_new0(size_t, workers *count + 1);
    for (size_t s = 0; s < count; s++)
        values[s] = scoring.scores[s].pes > 0 ? (double)scoring.scores[s].set->size : NAN;
    scoring.count = sort_present(values, count, by_size);
    scoring.by_size = by_size;
    scoring.reached = reached;
    if (!parallel_for(task_part(task, 0.05, 1), permutations, score_shuffle, &scoring, error))
        return nullptr;

    for (size_t s = 0; s < count; s++)
        values[s] = scoring.scores[s].p = 1;
    for (size_t i = 0; i < scoring.count; i++) {
        for (size_t worker = 1; worker < workers; worker++)
            reached[i] += reached[worker * scoring.count + i];
        values[by_size[i].index] = scoring.scores[by_size[i].index].p =
            (double)(1 + reached[i]) / (double)(1 + permutations);
    }
    benjamini_hochberg(values, count, values);
    for (size_t s = 0; s < count; s++)
        scoring.scores[s].q = values[s];
    g_array_sort(rows, compare_scores);
    return g_steal_pointer(&rows);
}
