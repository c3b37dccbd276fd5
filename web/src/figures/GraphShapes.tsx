// A placed graph as SVG, the same on the page and in a file.

import { type GraphEdge, LABEL_SIZE, labelBox, type PlacedNode } from "./graphLayout";

export interface PlacedGraph {
  nodes: PlacedNode[];
  edges: GraphEdge[];
}

/** Each edge with the attributes that place its line. */
export function linesOf({ nodes, edges }: PlacedGraph) {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  return edges.map((edge) => {
    const [from, to] = [byId.get(edge.source), byId.get(edge.target)];
    return { edge, ends: { x1: from?.x, y1: from?.y, x2: to?.x, y2: to?.y } };
  });
}

export function GraphShapes(graph: PlacedGraph) {
  const labelled = graph.nodes.filter((node) => node.label);
  return (
    <>
      <g stroke-width={1.4} stroke-opacity={0.55}>
        {linesOf(graph).map(({ edge, ends }) => (
          <line {...ends} stroke={edge.color} stroke-dasharray={edge.dashed ? "5 3" : undefined} />
        ))}
      </g>
      <g fill="white" fill-opacity={0.8}>
        {labelled.map(labelBox).map(({ left, right, top }) => (
          <rect x={left} y={top} width={right - left} height={LABEL_SIZE} />
        ))}
      </g>
      <g stroke="white">
        {graph.nodes.map((node) => (
          <circle cx={node.x} cy={node.y} r={node.radius} fill={node.color} />
        ))}
      </g>
      <g font-size={LABEL_SIZE} text-anchor="middle">
        {labelled.map((node) => (
          <text x={node.x} y={node.y - node.radius - 3}>
            {node.label}
          </text>
        ))}
      </g>
    </>
  );
}
