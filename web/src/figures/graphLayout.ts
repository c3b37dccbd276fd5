// Places a graph's nodes, and decides which of them have room for a label.

import { sum } from "d3-array";
import * as force from "d3-force";
import { textWidth } from "./drawing";

interface GraphNode {
  id: string;
  /** Empty for none. */
  label: string;
  tip: string;
  color: string;
  radius: number;
}

export interface GraphEdge {
  source: string;
  target: string;
  tip: string;
  color: string;
  dashed?: boolean;
  /** Its length, as a multiple of the others'. */
  stretch?: number;
}

export interface Graph {
  /** The most important first: where labels collide, theirs stay. */
  nodes: GraphNode[];
  edges: GraphEdge[];
  /** For labels longer than genes' names. */
  edgeLength?: number;
}

export type PlacedNode = GraphNode & { x: number; y: number };

export const LABEL_SIZE = 11;
const LABEL_GAP = 3;

/** `textWidth` measures a larger type than the labels'. */
const halfWidth = (label: string) => textWidth(label) * 0.46;

/** The rectangle of a node's label, which stands above it. */
export function labelBox({ label, x, y, radius }: PlacedNode) {
  const half = halfWidth(label);
  const bottom = y - radius - 1;
  return { left: x - half, right: x + half, top: bottom - LABEL_SIZE, bottom };
}

function dropCollidingLabels(nodes: PlacedNode[]) {
  const taken: ReturnType<typeof labelBox>[] = [];
  for (const node of nodes.filter(({ label }) => label)) {
    const box = labelBox(node);
    const collides = taken.some(
      ({ left, right, top, bottom }) =>
        box.left < right && left < box.right && box.top < bottom && top < box.bottom,
    );
    if (collides) node.label = "";
    else taken.push(box);
  }
}

interface Component {
  nodes: PlacedNode[];
  edges: GraphEdge[];
}

function componentsOf(nodes: PlacedNode[], edges: GraphEdge[]): Component[] {
  const parents = new Map<string, string>();
  const rootOf = (id: string): string => (parents.has(id) ? rootOf(parents.get(id) ?? id) : id);
  for (const { source, target } of edges) {
    if (rootOf(source) !== rootOf(target)) parents.set(rootOf(target), rootOf(source));
  }
  const edgesOf = Map.groupBy(edges, ({ source }) => rootOf(source));
  return [...Map.groupBy(nodes, ({ id }) => rootOf(id))].map(([root, own]) => ({
    nodes: own,
    edges: edgesOf.get(root) ?? [],
  }));
}

function arrange({ nodes, edges }: Component, edgeLength: number) {
  const links = force
    .forceLink<PlacedNode, GraphEdge>(edges.map((edge) => ({ ...edge })))
    .id((node) => node.id)
    .distance(({ stretch = 1 }) => stretch * edgeLength);
  const room = (node: PlacedNode) =>
    Math.max(node.radius + 6, node.label ? Math.max(17, halfWidth(node.label) + LABEL_GAP) : 0);
  const ticks = nodes.length > 400 ? 40 : 80;
  // Nodes get their size only once they have passed each other, or the graph stays tangled.
  const simulation = force
    .forceSimulation(nodes)
    .stop()
    .force("links", links)
    .force("charge", force.forceManyBody().strength(-2 * edgeLength))
    .force("x", force.forceX().strength(0.07))
    .force("y", force.forceY().strength(0.14))
    .alphaDecay(2 / ticks)
    .tick(ticks);
  const { width, height } = boundsOf(nodes, 0);
  if (height > width) for (const node of nodes) [node.x, node.y] = [node.y, node.x];
  simulation
    .force("y", force.forceY().strength(0.3))
    .force("room", force.forceCollide(room).iterations(2))
    .tick(ticks);
  // With nothing left to pull them together, the labels come clear of each other.
  for (const name of ["links", "charge", "x", "y"]) simulation.force(name, null);
  simulation.tick(ticks / 8);
}

/** The rectangle around nodes and their labels. */
export function boundsOf(nodes: PlacedNode[], margin: number) {
  const boxes = nodes.map(labelBox);
  const left = Math.min(...boxes.map((box) => box.left)) - margin;
  const top = Math.min(...boxes.map((box) => box.top)) - margin;
  const right = Math.max(...boxes.map((box) => box.right)) + margin;
  const bottom = Math.max(...nodes.map((node) => node.y + node.radius)) + margin;
  return { left, top, width: right - left, height: bottom - top };
}

/** Stands the components in columns, the widest first, to fill a landscape frame. */
function pack(components: Component[]) {
  const boxes = components
    .map(({ nodes }) => ({ nodes, ...boundsOf(nodes, 12) }))
    .sort((a, b) => b.width - a.width);
  const area = sum(boxes, (box) => box.width * box.height);
  const height = Math.max(Math.sqrt(area * 0.7), ...boxes.map((box) => box.height));
  const columns: { left: number; width: number; used: number }[] = [];
  for (const box of boxes) {
    let column = columns.find(({ used }) => used + box.height <= height);
    if (!column) {
      column = { left: sum(columns, ({ width }) => width), width: box.width, used: 0 };
      columns.push(column);
    }
    for (const node of box.nodes) {
      node.x += column.left + (column.width - box.width) / 2 - box.left;
      node.y += column.used - box.top;
    }
    column.used += box.height;
  }
}

/** The same graph always gets the same places. */
export function layOut({ nodes, edges, edgeLength }: Graph): PlacedNode[] {
  const placed = nodes.map((node) => ({ ...node, x: NaN, y: NaN }));
  const components = componentsOf(placed, edges);
  for (const component of components) {
    // A dense module needs longer edges, or it shrinks to a knot.
    const density = component.edges.length / component.nodes.length;
    arrange(
      component,
      (edgeLength ?? (nodes.length < 40 ? 80 : 34)) * Math.sqrt(Math.max(1, density)),
    );
  }
  pack(components);
  dropCollidingLabels(placed);
  return placed;
}
