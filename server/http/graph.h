/* Writes a graph as GraphML or as Cytoscape's JSON: the start, every node, the middle, every edge,
 * the end. */
#pragma once

#include <glib.h>

#include "core/data/table.h"

typedef enum { GRAPH_GRAPHML, GRAPH_CYJS } GraphFormat;

typedef struct {
    GraphFormat format;
    /* The attributes. Each list ends with a zeroed one. */
    const Column *node_columns, *edge_columns;
    bool has_item; /* in the list that is being written */
} GraphWriter;

void graph_start(GraphWriter *writer, GString *out, const char *name);
void graph_node(GraphWriter *writer, GString *out, const char *id, const Cell *cells);
void graph_middle(GraphWriter *writer, GString *out);
void graph_edge(GraphWriter *writer, GString *out, const char *source, const char *target,
                const Cell *cells);
void graph_end(const GraphWriter *writer, GString *out);
