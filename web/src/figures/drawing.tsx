// The parts of a figure. Each is an <svg> with a width and a height and no style sheet, so that it
// looks the same on the page, in a file and in a drawing program.

import * as Plot from "@observablehq/plot";
import { type ComponentChildren, render } from "preact";
import { INK } from "./colors";

export type Drawing = SVGSVGElement;

export const FONT = "Arial, Helvetica, sans-serif";
const FONT_SIZE = 12;

export function sizeOf(part: Drawing) {
  return { width: Number(part.getAttribute("width")), height: Number(part.getAttribute("height")) };
}

/** A part from SVG elements. */
export function drawing(width: number, height: number, content?: ComponentChildren): Drawing {
  const holder = document.createElement("div");
  render(
    <svg
      width={width}
      height={height}
      viewBox={`0 0 ${width} ${height}`}
      font-family={FONT}
      font-size={FONT_SIZE}
      fill={INK}
    >
      {content}
    </svg>,
    holder,
  );
  return holder.firstChild as Drawing;
}

/** A part from Observable Plot. Its `legend`, `title` and `tip` make HTML or need a style sheet:
 * use `legend`, `heading` and the `title` channel. */
export function plot(options: Plot.PlotOptions): Drawing {
  const axis = { labelAnchor: "center", labelArrow: "none", tickSize: 4 } as const;
  const svg = Plot.plot({
    marginTop: 12,
    marginRight: 16,
    marginBottom: 44,
    marginLeft: 56,
    color: { type: "identity" },
    ...options,
    x: options.x && { ...axis, ...options.x },
    y: options.y && { ...axis, ...options.y },
  }) as Drawing;
  svg.querySelector("style")?.remove();
  for (const group of svg.querySelectorAll("[aria-label]")) group.removeAttribute("aria-label");
  svg.setAttribute("font-family", FONT);
  svg.setAttribute("font-size", String(FONT_SIZE));
  svg.setAttribute("color", INK);
  return svg;
}

/** For a mark's `render`: calls `pick` with the datum that was clicked. */
export function onPick<Datum>(data: Datum[], pick: (datum: Datum) => void): Plot.RenderFunction {
  return (index, scales, values, dimensions, context, next) => {
    const group = next?.(index, scales, values, dimensions, context) ?? null;
    group?.setAttribute("cursor", "pointer");
    group?.addEventListener("click", ({ target }) => {
      const place = [...group.children].findIndex((child) => child.contains(target as Node));
      const datum = data[index[place] ?? -1];
      if (datum !== undefined) pick(datum);
    });
    return group;
  };
}

const OWN_ATTRIBUTES = ["class", "width", "height", "viewBox"];

/** Parts at given places. They become groups, which drawing programs handle better than <svg>. */
export function arranged(places: { part: Drawing; x: number; y: number }[]): Drawing {
  const whole = drawing(
    Math.max(0, ...places.map(({ part, x }) => x + sizeOf(part).width)),
    Math.max(0, ...places.map(({ part, y }) => y + sizeOf(part).height)),
  );
  for (const { part, x, y } of places) {
    const group = document.createElementNS(whole.namespaceURI, "g");
    for (const { name, value } of part.attributes) {
      if (!OWN_ATTRIBUTES.includes(name)) group.setAttribute(name, value);
    }
    group.setAttribute("transform", `translate(${x},${y})`);
    group.append(...part.childNodes);
    whole.append(group);
  }
  return whole;
}

/** Parts from left to right, starting a new row where `width` would be passed. */
export function flowed(parts: Drawing[], width = Infinity, gap = 0): Drawing {
  let [x, y, rowHeight] = [0, 0, 0];
  return arranged(
    parts.map((part) => {
      const size = sizeOf(part);
      if (x > 0 && x + size.width > width) [x, y, rowHeight] = [0, y + rowHeight + gap, 0];
      const place = { part, x, y };
      x += size.width + gap;
      rowHeight = Math.max(rowHeight, size.height);
      return place;
    }),
  );
}

/** Parts from top to bottom. */
export function stacked(...parts: Drawing[]): Drawing {
  return flowed(parts, 0);
}

const ruler = document.createElement("canvas").getContext("2d");

export function textWidth(text: string, weight = "normal"): number {
  if (!ruler) return text.length * FONT_SIZE;
  ruler.font = `${weight} ${FONT_SIZE}px ${FONT}`;
  return Math.ceil(ruler.measureText(text).width);
}

/** The width of the widest text, or `most` if that is less. */
export function widest(texts: string[], most = Infinity): number {
  return Math.min(most, Math.max(0, ...texts.map((text) => textWidth(text))));
}

/** The text, cut short where it is wider than `width`. */
export function fitted(text: string, width: number, weight?: string): string {
  if (textWidth(text, weight) <= width) return text;
  let length = Math.min(text.length, Math.floor(width / 3));
  while (length > 0 && textWidth(`${text.slice(0, length)}…`, weight) > width) length--;
  return length > 0 ? `${text.slice(0, length)}…` : "";
}

/** A bold line above a panel, with a plain remark after it. */
export function heading(width: number, text: string, remark = "", indent = 56): Drawing {
  const room = width - indent - textWidth(remark) - 8;
  return drawing(
    width,
    20,
    <text x={indent} y={14}>
      <tspan font-weight="bold">{fitted(text, room, "bold")}</tspan>
      <tspan dx={4}>{remark && ` ${remark}`}</tspan>
    </text>,
  );
}
