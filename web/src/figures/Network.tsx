// A graph: Cytoscape to explore it on the page, and a plain drawing of the same places for files.

import cytoscape from "cytoscape";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { INK } from "./colors";
import { drawing, FONT, sizeOf, stacked } from "./drawing";
import { Figure, type FigureProps } from "./Figure";
import {
  type Graph,
  type GraphEdge,
  LABEL_SIZE,
  boundsOf,
  labelBox,
  layOut,
  type PlacedNode,
} from "./graphLayout";
import { type Key, legend } from "./legend";

const EDGE_WIDTH = 1.4;
const EDGE_OPACITY = 0.55;
const PADDING = 24;
/** A small graph is enlarged this much at most, in a frame that shrinks to it. */
const LARGEST_FIT = 1.4;
const LEAST_HEIGHT = 260;

function graphDrawing(nodes: PlacedNode[], edges: GraphEdge[]) {
  if (!nodes.length) return drawing(0, 0);
  const { left, top, width, height } = boundsOf(nodes, PADDING);
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const labelled = nodes.filter((node) => node.label);
  return drawing(
    Math.ceil(width),
    Math.ceil(height),
    <g transform={`translate(${-left},${-top})`}>
      {edges.map((edge) => {
        const [from, to] = [byId.get(edge.source), byId.get(edge.target)];
        return (
          <line
            {...{ x1: from?.x, y1: from?.y, x2: to?.x, y2: to?.y }}
            stroke={edge.color}
            stroke-width={EDGE_WIDTH}
            stroke-opacity={EDGE_OPACITY}
            stroke-dasharray={edge.dashed ? "5 3" : undefined}
          />
        );
      })}
      {labelled.map(labelBox).map(({ left, right, top }) => (
        <rect
          x={left}
          y={top}
          width={right - left}
          height={LABEL_SIZE}
          fill="white"
          opacity={0.8}
        />
      ))}
      {nodes.map((node) => (
        <circle cx={node.x} cy={node.y} r={node.radius} fill={node.color} stroke="white" />
      ))}
      <g font-size={LABEL_SIZE} text-anchor="middle">
        {labelled.map((node) => (
          <text x={node.x} y={node.y - node.radius - 3}>
            {node.label}
          </text>
        ))}
      </g>
    </g>,
  );
}

const STYLE: cytoscape.StylesheetJson = [
  {
    selector: "node",
    style: {
      label: "data(label)",
      "z-index": (node: cytoscape.NodeSingular) =>
        node.data("label") ? (node.data("size") as number) : 0,
      "font-family": FONT,
      width: "data(size)",
      height: "data(size)",
      "background-color": "data(color)",
      "border-width": 1,
      "border-color": "white",
      color: INK,
      "font-size": LABEL_SIZE,
      "text-margin-y": -2,
      "text-outline-color": "white",
      "text-outline-width": 1.5,
    },
  },
  {
    selector: "edge",
    style: {
      width: EDGE_WIDTH,
      "line-color": "data(color)",
      "line-opacity": EDGE_OPACITY,
      "curve-style": "straight",
    },
  },
  { selector: "edge[?dashed]", style: { "line-style": "dashed", "line-dash-pattern": [5, 3] } },
];

interface Props extends Omit<FigureProps, "draw" | "children"> {
  /** Keep it the same object (useMemo), or the nodes that the user has moved jump back. */
  graph: Graph;
  keys: Key[];
  onNode?: (id: string) => void;
  onEdge?: (index: number) => void;
}

export function Network({ graph, keys, onNode, onEdge, ...figure }: Props) {
  const nodes = useMemo(() => layOut(graph), [graph]);
  const container = useRef<HTMLDivElement>(null);
  const legendHolder = useRef<HTMLDivElement>(null);
  const view = useRef<cytoscape.Core>();
  const handlers = useRef({ onNode, onEdge });
  handlers.current = { onNode, onEdge };

  useLayoutEffect(() => {
    const element = container.current;
    if (!element?.isConnected) return;
    const needed = nodes.length ? LARGEST_FIT * boundsOf(nodes, 2 * PADDING).height : 0;
    element.style.maxHeight = `${Math.max(LEAST_HEIGHT, needed)}px`;
    // Cytoscape takes node and edge ids from one pool; numbers keep gene names out of it.
    const ids = new Map(nodes.map((node, index) => [node.id, `n${index}`]));
    const shown = cytoscape({
      container: element,
      style: STYLE,
      layout: { name: "preset", padding: PADDING },
      maxZoom: LARGEST_FIT,
      // The wheel keeps scrolling the page.
      userZoomingEnabled: false,
      autounselectify: true,
      elements: [
        ...nodes.map((node) => ({
          data: { ...node, id: ids.get(node.id), size: 2 * node.radius, node },
          position: { x: node.x, y: node.y },
        })),
        ...graph.edges.map((edge, index) => ({
          data: { ...edge, source: ids.get(edge.source), target: ids.get(edge.target), index },
        })),
      ],
    });
    shown.maxZoom(5);
    const item = (event: cytoscape.EventObject) => event.target as cytoscape.NodeSingular;
    const nodeOf = (event: cytoscape.EventObject) => item(event).data("node") as PlacedNode;
    shown.on("tap", "node", (event) => handlers.current.onNode?.(nodeOf(event).id));
    shown.on("tap", "edge", (event) =>
      handlers.current.onEdge?.(item(event).data("index") as number),
    );
    shown.on("dragfree", "node", (event) => Object.assign(nodeOf(event), item(event).position()));
    shown.on(
      "mouseover",
      "*",
      (event) => (element.dataset.tip = item(event).data("tip") as string),
    );
    shown.on("mouseout", "*", () => delete element.dataset.tip);
    view.current = shown;
    return () => shown.destroy();
  }, [nodes, graph]);

  useLayoutEffect(() => {
    const holder = legendHolder.current;
    holder?.replaceChildren(legend(holder.clientWidth, keys, "", 0));
  });

  function zoom(factor: number) {
    const shown = view.current;
    const renderedPosition = { x: (shown?.width() ?? 0) / 2, y: (shown?.height() ?? 0) / 2 };
    shown?.zoom({ level: shown.zoom() * factor, renderedPosition });
  }
  function draw() {
    const picture = graphDrawing(nodes, graph.edges);
    return stacked(
      legend(Math.max(480, sizeOf(picture).width), keys, figure.title, PADDING),
      picture,
    );
  }
  return (
    <Figure {...figure} draw={draw}>
      <div class="network">
        <div ref={legendHolder} />
        <div ref={container} class="graph" role="img" aria-label={figure.title} />
        <div class="zoom">
          <button aria-label="Zoom in" onClick={() => zoom(1.4)}>
            +
          </button>
          <button aria-label="Zoom out" onClick={() => zoom(1 / 1.4)}>
            −
          </button>
          <button onClick={() => view.current?.fit(undefined, PADDING)}>Fit</button>
        </div>
      </div>
    </Figure>
  );
}
