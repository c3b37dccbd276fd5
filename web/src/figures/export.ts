// A figure as files.

import type { Cell } from "../api/types";
import { PROFILE } from "../profiles";
import { type Drawing, sizeOf } from "./drawing";

/** A figure's data: a header, then the rows. */
export type Grid = (Cell | undefined)[][];

export function gridOf<Item extends object>(rows: Item[]): Grid {
  const names = Object.keys(rows[0] ?? {});
  return [names, ...rows.map((row) => names.map((name) => row[name as keyof Item] as Cell))];
}

export function svgFile(figure: Drawing): Blob {
  const text = new XMLSerializer().serializeToString(figure);
  return new Blob([`<?xml version="1.0" encoding="UTF-8"?>\n${text}\n`], { type: "image/svg+xml" });
}

/** Enough for 300 dots an inch across a journal's page. */
const PNG_SCALE = 4;
const LARGEST_CANVAS_SIDE = 8192;

export async function pngFile(figure: Drawing): Promise<Blob> {
  const image = new Image();
  image.src = URL.createObjectURL(svgFile(figure));
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const { width, height } = sizeOf(figure);
  const scale = Math.min(PNG_SCALE, LARGEST_CANVAS_SIDE / Math.max(width, height));
  const canvas = new OffscreenCanvas(Math.round(width * scale), Math.round(height * scale));
  const pen = canvas.getContext("2d");
  if (!pen) throw new Error("The browser could not draw the picture. Download it as SVG.");
  pen.fillStyle = "white";
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

/** As in the server's exports, an apostrophe keeps a spreadsheet from running text as a formula. */
function tsvCell(value: Cell | undefined): string {
  if (typeof value !== "string") return String(value ?? "NA");
  const text = /^[\s']*[=+\-@]/.test(value) && !PROFILE.test(value) ? `'${value}` : value;
  return /["\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export function tsvFile(grid: Grid): Blob {
  const lines = grid.map((row) => `${row.map(tsvCell).join("\t")}\n`);
  return new Blob(lines, { type: "text/tab-separated-values" });
}
