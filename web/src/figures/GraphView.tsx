// A graph to explore: zoom, pan, drag its nodes, and click nodes and edges.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { INK } from "./colors";
import { FONT } from "./drawing";
import { boundsOf, type PlacedNode } from "./graphLayout";
import { GraphShapes, linesOf, type PlacedGraph } from "./GraphShapes";

export const PADDING = 24;
/** A small graph is enlarged this much at most, in a frame that shrinks to it. */
const LARGEST_FIT = 1.4;
const LEAST_HEIGHT = 260;
const ZOOM_STEP = 1.4;
/** A pointer that moves fewer pixels than this has clicked. */
const CLICK_SLACK = 4;

export interface GraphActions {
  onNode?: (id: string) => void;
  onEdge?: (index: number) => void;
}

/** The part of the graph that is in view, by its centre. */
function fitOf(nodes: PlacedNode[]) {
  if (!nodes.length) return { x: 0, y: 0, width: 1, height: 1, zoom: 1 };
  const { left, top, width, height } = boundsOf(nodes, PADDING);
  const centre = { x: left + width / 2, y: top + height / 2 };
  return { ...centre, width, height: Math.max(height, LEAST_HEIGHT / LARGEST_FIT), zoom: 1 };
}

interface Drag {
  from: PointerEvent;
  /** The graph's units in a pixel, with the sign of the move. */
  step: number;
  moved: { x: number; y: number };
  start: { x: number; y: number };
  click?: () => void;
}

/** Dragging changes the nodes' places, so that files show them too. */
export function GraphView({
  title,
  onNode,
  onEdge,
  ...graph
}: PlacedGraph & GraphActions & { title: string }) {
  const { nodes } = graph;
  const [view, setView] = useState(() => fitOf(nodes));
  const frame = useRef<SVGSVGElement>(null);
  const drag = useRef<Drag | undefined>(undefined);
  const shown = useRef(nodes);
  useLayoutEffect(() => {
    if (shown.current !== nodes) setView(fitOf((shown.current = nodes)));
  }, [nodes]);

  function press(from: PointerEvent, click?: () => void, node?: PlacedNode) {
    if (from.button !== 0 || drag.current?.from === from) return;
    const step = (node ? 1 : -1) / (frame.current?.getScreenCTM()?.a ?? 1);
    const moved = node ?? { ...view };
    drag.current = { from, step, moved, start: { ...moved }, click };
    frame.current?.setPointerCapture(from.pointerId);
  }
  function move(to: PointerEvent) {
    if (drag.current?.from.pointerId !== to.pointerId) return;
    const { from, step, moved, start, click } = drag.current;
    const [right, down] = [to.clientX - from.clientX, to.clientY - from.clientY];
    if (click && Math.hypot(right, down) < CLICK_SLACK) return;
    drag.current.click = undefined;
    Object.assign(moved, { x: start.x + step * right, y: start.y + step * down });
    setView({ ...view, ...(step < 0 && moved) });
  }

  const [width, height] = [view.width / view.zoom, view.height / view.zoom];
  const zoom = (factor: number) => setView({ ...view, zoom: view.zoom * factor });
  return (
    <>
      <svg
        ref={frame}
        class="graph"
        role="img"
        aria-label={title}
        viewBox={`${view.x - width / 2} ${view.y - height / 2} ${width} ${height}`}
        style={{ maxHeight: `${Math.max(LEAST_HEIGHT, LARGEST_FIT * view.height)}px` }}
        font-family={FONT}
        fill={INK}
        onPointerDown={(event) => press(event)}
        onPointerMove={move}
        onPointerUp={() => drag.current?.click?.()}
        onLostPointerCapture={() => (drag.current = undefined)}
      >
        <GraphShapes {...graph} />
        <g class="targets">
          {linesOf(graph).map(({ edge, ends }, index) => (
            <line
              {...ends}
              data-tip={edge.tip}
              onPointerDown={(event) => press(event, () => onEdge?.(index))}
            />
          ))}
          {nodes.map((node) => (
            <circle
              {...{ cx: node.x, cy: node.y, r: node.radius }}
              data-tip={node.tip}
              onPointerDown={(event) => press(event, () => onNode?.(node.id), node)}
            />
          ))}
        </g>
      </svg>
      <div class="zoom">
        <button aria-label="Zoom in" onClick={() => zoom(ZOOM_STEP)}>
          +
        </button>
        <button aria-label="Zoom out" onClick={() => zoom(1 / ZOOM_STEP)}>
          −
        </button>
        <button onClick={() => setView(fitOf(nodes))}>Fit</button>
      </div>
    </>
  );
}
