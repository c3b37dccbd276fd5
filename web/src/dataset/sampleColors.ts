// The sample check's colours and shapes, with their legend.

import type { Dataset, Overview, Sample, SampleSummary } from "../api/types";
import { CATEGORIES, colorScale, FAINT, stageColors } from "../figures/colors";
import { arranged, type Drawing, flowed } from "../figures/drawing";
import { type Key, legend, ramp } from "../figures/legend";
import { number } from "../format";

export type Point = SampleSummary & { group: string | null; key: Key; rank: number };

const SHAPES = ["circle", "triangle", "square", "diamond", "cross", "star", "wye"] as const;
const UNKNOWN: Key = { label: "none", color: FAINT };

interface Coloring {
  keyOf: (group: string) => Key;
  rankOf: (group: string) => number;
  drawLegend: (width: number, hasUnknown: boolean) => Drawing;
}

/** Numbers with many values get a ramp; anything else gets a colour and a shape for each value. */
function coloring(title: string, groups: string[], colors = CATEGORIES): Coloring {
  const numbers = groups.map(Number);
  if (groups.length > colors.length && numbers.every(Number.isFinite)) {
    const [low, high] = [Math.min(...numbers), Math.max(...numbers)];
    const colorOf = colorScale({ scheme: "cividis", domain: [low, high] });
    const part = () =>
      ramp(title, (share) => colorOf(low + share * (high - low)), [number(low), number(high)]);
    return {
      keyOf: (label) => ({ label, color: colorOf(Number(label)) }),
      rankOf: Number,
      drawLegend: (width, hasUnknown) => {
        const parts = [part(), ...(hasUnknown ? [legend(width, [UNKNOWN], "", 0)] : [])];
        return arranged([{ part: flowed(parts, width - 56), x: 56, y: 0 }]);
      },
    };
  }
  const ranks = new Map(groups.map((group, index) => [group, index]));
  const rankOf = (group: string) => ranks.get(group) ?? 0;
  const keyOf = (label: string) => ({
    label,
    color: colors[rankOf(label) % colors.length] ?? FAINT,
    shape: SHAPES[rankOf(label) % SHAPES.length],
  });
  const keys = groups.length <= colors.length * SHAPES.length ? groups.map(keyOf) : [];
  return {
    keyOf,
    rankOf,
    drawLegend: (width, hasUnknown) => legend(width, hasUnknown ? [...keys, UNKNOWN] : keys, title),
  };
}

/** By a column of the sheet or, with "", by stage. The points come group by group. */
export function colorSamples(
  dataset: Dataset,
  overview: Overview,
  samples: Sample[],
  column: string,
) {
  const groupOf = new Map(
    samples.map((sample) => [sample.name, column ? sample.annotations[column] : sample.stage]),
  );
  const stages = dataset.stages.map((stage) => stage.name);
  const groups = [...new Set(groupOf.values())].filter((group) => group != null);
  const { keyOf, rankOf, drawLegend } = column
    ? coloring(
        column,
        groups.sort((a, b) => a.localeCompare(b, "en", { numeric: true })),
      )
    : coloring("Stage", stages, stageColors(stages.length));
  const points = overview.samples.map((summary): Point => {
    const group = groupOf.get(summary.name) ?? null;
    return group === null
      ? { ...summary, group, key: UNKNOWN, rank: Number.MAX_VALUE }
      : { ...summary, group, key: keyOf(group), rank: rankOf(group) };
  });
  const hasUnknown = points.some((point) => point.group === null);
  return {
    points: points.sort((a, b) => a.rank - b.rank),
    drawLegend: (width: number) => drawLegend(width, hasUnknown),
  };
}
