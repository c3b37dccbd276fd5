import * as Plot from "@observablehq/plot";
import { type Drawing, arranged, drawing, fitted, flowed, plot, textWidth } from "./drawing";

export interface Key {
  label: string;
  color: string;
  /** One of Plot's symbols, or a line. A circle by default. */
  shape?: Plot.SymbolName | "line" | "dashed";
}

const HEIGHT = 22;

function keyDrawing({ label, color, shape = "circle" }: Key): Drawing {
  const isLine = shape === "line" || shape === "dashed";
  const text = fitted(label, 320);
  const left = isLine ? 26 : 16;
  const sign = isLine
    ? Plot.ruleY([0], {
        stroke: color,
        strokeWidth: 2,
        strokeDasharray: shape === "dashed" ? "5 3" : undefined,
      })
    : Plot.dot([0], { frameAnchor: "middle", symbol: shape, fill: color, r: 5 });
  const margins = { marginTop: 0, marginRight: 4, marginBottom: 0, marginLeft: 0 };
  return flowed([
    plot({ width: left, height: HEIGHT, ...margins, axis: null, marks: [sign] }),
    drawing(textWidth(text) + 16, HEIGHT, <text y={15}>{text}</text>),
  ]);
}

function titleDrawing(title: string): Drawing {
  return drawing(
    title ? textWidth(title, "bold") + 10 : 0,
    HEIGHT,
    <text y={15} font-weight="bold">
      {title}
    </text>,
  );
}

export function legend(width: number, keys: Key[], title = "", indent = 56): Drawing {
  const part = flowed([titleDrawing(title), ...keys.map(keyDrawing)], width - indent);
  return arranged([{ part, x: indent, y: 0 }]);
}

/** The key of a continuous colour scale, with the texts of its two ends. */
export function ramp(title: string, colorAt: (share: number) => string, ends: [string, string]) {
  const [steps, step] = [40, 3];
  const left = textWidth(ends[0]) + 5;
  const right = left + steps * step + 5;
  return flowed([
    titleDrawing(title),
    drawing(
      right + textWidth(ends[1]) + 20,
      HEIGHT,
      <>
        <text y={15}>{ends[0]}</text>
        {Array.from({ length: steps }, (_, index) => (
          <rect
            x={left + index * step}
            y={6}
            width={step}
            height={10}
            fill={colorAt(index / (steps - 1))}
            shape-rendering="crispEdges"
          />
        ))}
        <text x={right} y={15}>
          {ends[1]}
        </text>
      </>,
    ),
  ]);
}
