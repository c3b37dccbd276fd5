// A graph as a figure.

import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { drawing, sizeOf, stacked } from "./drawing";
import { Figure, type FigureProps } from "./Figure";
import { boundsOf, type Graph, layOut } from "./graphLayout";
import { GraphShapes, type PlacedGraph } from "./GraphShapes";
import { type GraphActions, GraphView, PADDING } from "./GraphView";
import { type Key, legend } from "./legend";

function graphDrawing(graph: PlacedGraph) {
  if (!graph.nodes.length) return drawing(0, 0);
  const { left, top, width, height } = boundsOf(graph.nodes, PADDING);
  return drawing(
    Math.ceil(width),
    Math.ceil(height),
    <g transform={`translate(${-left},${-top})`}>
      <GraphShapes {...graph} />
    </g>,
  );
}

interface Props extends Omit<FigureProps, "draw" | "children">, GraphActions {
  /** Keep it the same object (useMemo), or the nodes that the user has moved jump back. */
  graph: Graph;
  keys: Key[];
}

export function Network({ graph, keys, onNode, onEdge, ...figure }: Props) {
  const placed = useMemo(() => ({ nodes: layOut(graph), edges: graph.edges }), [graph]);
  const legendHolder = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const holder = legendHolder.current;
    holder?.replaceChildren(legend(holder.clientWidth, keys, "", 0));
  });

  function draw() {
    const picture = graphDrawing(placed);
    return stacked(
      legend(Math.max(480, sizeOf(picture).width), keys, figure.title, PADDING),
      picture,
    );
  }
  return (
    <Figure {...figure} draw={draw}>
      <div class="network">
        <div ref={legendHolder} />
        <GraphView {...placed} {...{ onNode, onEdge }} title={figure.title} />
      </div>
    </Figure>
  );
}
