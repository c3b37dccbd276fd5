"""Reads a GraphML or Cytoscape file with NetworkX, and prints the graph as JSON."""

import json
import sys

import networkx

form, path = sys.argv[1:]
if form == "graphml":
    graph = networkx.read_graphml(path)
else:
    with open(path, encoding="utf-8") as file:
        graph = networkx.cytoscape_graph(json.load(file))
print(json.dumps({"edge_count": graph.number_of_edges(), "nodes": dict(graph.nodes),
                  "edges": networkx.to_dict_of_dicts(graph)}))
