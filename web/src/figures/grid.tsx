// A table of shaded cells, such as a confusion matrix.

import { ACCENT, FAINT, INK } from "./colors";
import { drawing, fitted, textWidth, widest } from "./drawing";
import { namesMargin } from "./rows";

export interface GridCell {
  row: number;
  column: number;
  text: string;
  /** In smaller type, below the text. */
  remark: string;
  /** From 0 to 1. */
  shade: number;
  color?: string;
  tip?: string;
}

const ROW_HEIGHT = 50;
const WIDEST_CELL = 124;

/** Rows and columns have the same `names`; `titles` say what the rows and the columns are. */
export function shadedGrid(
  width: number,
  names: string[],
  cells: GridCell[],
  titles?: [string, string],
) {
  const title = titles ? 22 : 0;
  const left = title + namesMargin(names, width / 2);
  const step = Math.min(WIDEST_CELL, Math.floor((width - left) / names.length));
  const slants = names.some((name) => textWidth(name) > step - 4);
  const longest = widest(names, 140);
  const top = title + 22 + (slants ? Math.ceil(longest * 0.64) : 0);
  const [across, down] = [step * names.length, ROW_HEIGHT * names.length];
  return drawing(
    left + across + (slants ? Math.max(0, Math.ceil(longest * 0.77 - step / 2)) : 0) + 1,
    top + down + 1,
    <g text-anchor="middle">
      {titles && (
        <g font-weight="bold">
          <text transform={`translate(12,${top + down / 2}) rotate(-90)`}>{titles[0]}</text>
          <text x={left + across / 2} y={14}>
            {titles[1]}
          </text>
        </g>
      )}
      {names.map((name, index) => (
        <>
          <text x={left - 8} y={top + (index + 0.5) * ROW_HEIGHT + 4} text-anchor="end">
            {fitted(name, left - title - 10)}
          </text>
          <text
            transform={`translate(${left + (index + 0.5) * step},${top - 8}) rotate(${slants ? -40 : 0})`}
            text-anchor={slants ? "start" : "middle"}
          >
            {fitted(name, longest)}
          </text>
        </>
      ))}
      {cells.map(({ row, column, text, remark, shade, color = ACCENT, tip }) => (
        <g transform={`translate(${left + column * step},${top + row * ROW_HEIGHT})`} fill={INK}>
          {tip && <title>{tip}</title>}
          <rect
            width={step}
            height={ROW_HEIGHT}
            fill={color}
            fill-opacity={0.55 * shade}
            stroke={FAINT}
          />
          <text x={step / 2} y={23} font-size={step < 60 ? 12 : 15} font-weight="bold">
            {text}
          </text>
          {textWidth(remark) < step && (
            <text x={step / 2} y={39} font-size={11}>
              {remark}
            </text>
          )}
        </g>
      ))}
    </g>,
  );
}
