import { both } from "../../api/hooks";
import { Loaded } from "../../components/Loaded";
import { GREY } from "../../figures/colors";
import { gridOf } from "../../figures/export";
import { Figure } from "../../figures/Figure";
import { type GridCell, shadedGrid } from "../../figures/grid";
import { count, number, sentences } from "../../format";
import { useWholeTable } from "../../job/results";
import type { Result } from "../view";
import { beyondChance, inUnit, listName, type NamedList, type Overlap } from "./lists";

function cellsOf(lists: NamedList[], overlaps: Overlap[]): GridCell[] {
  const placeOf = (name: string) => lists.findIndex(({ list }) => list === name);
  const real = new Set(beyondChance(overlaps));
  return [
    ...lists.map(({ size }, place) => ({
      ...{ row: place, column: place, text: count(size), remark: "in the list" },
      ...{ shade: 0.5, color: GREY },
    })),
    ...overlaps.flatMap((overlap) => {
      const { shared, expected, size_a, size_b, unit, p } = overlap;
      const [a, b] = [placeOf(overlap.a), placeOf(overlap.b)];
      const cell = {
        text: count(shared),
        shade: real.has(overlap) ? 0.1 + (0.9 * shared) / Math.min(size_a, size_b) : 0,
        tip: `${listName(overlap.label_a)} and ${listName(overlap.label_b)}\n${inUnit(shared, unit)} shared, of ${count(size_a)} and ${count(size_b)}`,
      };
      return [
        { ...cell, row: a, column: b, remark: `${number(expected)} by chance` },
        { ...cell, row: b, column: a, remark: p < 1e-300 ? "p < 1e−300" : `p = ${number(p)}` },
      ];
    }),
  ];
}

export function Shared({ job }: Result) {
  const loading = both(
    useWholeTable<NamedList>(job, "lists"),
    useWholeTable<Overlap>(job, "overlaps"),
  );
  return (
    <Loaded from={loading}>
      {([{ items: lists }, { items: overlaps }]) => {
        const remarks = [
          "Above the diagonal, each count stands over what random lists would share; below it, over its p-value.",
          "A cell is coloured where p is at most 0.05 after Bonferroni's correction, and darker the more of the shorter list is shared.",
          overlaps.some(({ unit }) => unit === "pairs") &&
            "Pairs that share a gene are not independent, so their p-values are too small.",
          overlaps.some(({ unit }) => unit !== job.summary?.unit) &&
            `The diagonal counts ${job.summary?.unit}. Two jobs are compared by their own rows, and can so share more than that.`,
        ];
        const names = lists.map(({ label }) => listName(label));
        return (
          <Figure
            title="What each two lists share"
            caption={sentences(remarks)}
            draw={(width) => shadedGrid(width, names, cellsOf(lists, overlaps))}
            data={() => gridOf(overlaps)}
          />
        );
      }}
    </Loaded>
  );
}
