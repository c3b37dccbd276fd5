import * as Plot from "@observablehq/plot";
import { useEffect, useRef } from "preact/hooks";
import { go, jobLink, useQuery } from "../../address";
import type { Query } from "../../api/client";
import { both } from "../../api/hooks";
import type { Job, Row } from "../../api/types";
import { Copyable } from "../../components/buttons";
import { Controls, Setting } from "../../components/controls";
import { Card } from "../../components/layout";
import { Loaded } from "../../components/Loaded";
import { describeProfile } from "../../components/ProfileBadge";
import { colorScale, FAINT, GREY, INK, MUTED } from "../../figures/colors";
import { arranged, drawing, flowed, heading, onPick, stacked } from "../../figures/drawing";
import { gridOf, PROFILE } from "../../figures/export";
import { Figure } from "../../figures/Figure";
import { ramp } from "../../figures/legend";
import { namesMargin, rowChart, rowNumber } from "../../figures/rows";
import { count, counted, number } from "../../format";
import { fdrOf, summaryNumber } from "../../job/describe";
import { useTable, useWholeTable } from "../../job/results";
import { ResultTable } from "../../job/ResultTable";
import { Best } from "../Best";
import { className } from "../bsm/selection";
import type { Result } from "../view";
import { setLabel } from "./names";

export type Enriched = {
  group: string;
  set: string;
  size: number;
  hits: number;
  expected: number;
  p: number;
  q: number;
  genes: string;
};

export interface Group {
  group: string;
  size: number;
}

export const groupName = (group: string) =>
  group === "all" ? "the job's genes" : className(group);

export function setLink(job: Job, row: Row, query?: Query): string {
  return jobLink(job, "sets", { ...query, set: row.set, of: row.group });
}

const statesText = (group: string) => (PROFILE.test(group) ? describeProfile(group) : "");

const MOST_PANELS = 8;
const LARGEST_DOT = 9;

/** The best rows of the best groups, about `limit` in all, so that no group hides the others. */
function panelsOf(rows: Enriched[], limit: number): Enriched[][] {
  const groups = [...Map.groupBy(rows, ({ group }) => group).values()].slice(0, MOST_PANELS);
  const each = Math.ceil(limit / groups.length);
  return groups.map((own) => own.slice(0, each));
}

function sizeKey(most: number) {
  const sizes = [...new Set([0.1, 0.4, 1].map((share) => Math.ceil(share * most)))];
  return drawing(
    50 + 56 * sizes.length,
    22,
    <>
      <text y={15} font-weight="bold">
        Genes
      </text>
      {sizes.map((size, index) => (
        <g transform={`translate(${56 + 56 * index},11)`}>
          <circle r={LARGEST_DOT * Math.sqrt(size / most)} fill="none" stroke={INK} />
          <text x={LARGEST_DOT * Math.sqrt(size / most) + 4} y={4}>
            {count(size)}
          </text>
        </g>
      ))}
    </>,
  );
}

function drawDots(width: number, job: Job, panels: Enriched[][], pick: (row: Enriched) => void) {
  const rows = panels.flat();
  const fold = ({ hits, expected }: Enriched) => hits / expected;
  const strength = (q: number) => -Math.log10(q);
  const qs = rows.map(({ q }) => q);
  const [weakest, strongest] = [fdrOf(job), Math.min(...qs, fdrOf(job) / 10)];
  const colorAt = colorScale({ scheme: "YlGnBu", range: [0.35, 1] });
  const colorOf = ({ q }: Enriched) =>
    q > weakest
      ? GREY
      : colorAt((strength(q) - strength(weakest)) / (strength(strongest) - strength(weakest)));
  const most = Math.max(...rows.map(({ hits }) => hits));
  const marginLeft = namesMargin(
    rows.map(({ set }) => setLabel(set)),
    width,
  );
  const charts = panels.map((own, index) => {
    const isLast = index === panels.length - 1;
    const chart = rowChart(
      own.map(({ set }) => setLabel(set)),
      {
        width,
        marginLeft,
        marginBottom: isLast ? 44 : 8,
        rowHeight: 22,
        x: {
          domain: [0, 1.08 * Math.max(1, ...rows.map(fold))],
          label: "Genes in the set, as a multiple of chance",
          ticks: 6,
          ...(!isLast && { axis: null }),
        },
        r: { domain: [0, most], range: [0, LARGEST_DOT] },
        marks: [
          Plot.frame({ stroke: FAINT }),
          Plot.ruleY(own, { y: rowNumber, x1: 0, x2: fold, stroke: FAINT }),
          Plot.ruleX([1], { stroke: MUTED, strokeDasharray: "4 3" }),
          Plot.dot(own, {
            x: fold,
            y: rowNumber,
            r: "hits",
            fill: colorOf,
            stroke: INK,
            strokeWidth: 0.5,
            title: (row: Enriched) =>
              `${row.set}\n${count(row.hits)} of ${counted(row.size, "gene")}, q = ${number(row.q)}`,
            render: onPick(own, pick),
          }),
        ],
      },
    );
    const group = own[0]?.group ?? "all";
    return group === "all"
      ? chart
      : stacked(heading(width, groupName(group), statesText(group), marginLeft), chart);
  });
  const colorKey = summaryNumber(job, "significant")
    ? ramp("q", colorAt, [String(weakest), number(strongest)])
    : heading(130, "Not significant", "", 0);
  const key = flowed([colorKey, sizeKey(most)], width - marginLeft);
  return stacked(arranged([{ part: key, x: marginLeft, y: 0 }]), ...charts);
}

/** The genes that a set shares with a group. */
function Members({ job, set, group }: { job: Job; set: string; group?: string }) {
  const found = useTable<Enriched>(job, "sets", { set, group, limit: 1 });
  const holder = useRef<HTMLDivElement>(null);
  useEffect(() => holder.current?.scrollIntoView({ block: "nearest" }), [found.data]);
  return (
    <div ref={holder}>
      <Loaded from={found}>
        {({ items: [row] }) =>
          row && (
            <Card
              title={row.set}
              help={`Of its ${counted(row.size, "tested gene")}, ${count(row.hits)} ${row.hits === 1 ? "is" : "are"} in the list (${groupName(row.group)}), where chance gives ${number(row.expected)}; q = ${number(row.q)}.`}
            >
              {row.hits > 0 && <Copyable text={row.genes.replaceAll(",", ", ")} />}
            </Card>
          )
        }
      </Loaded>
    </div>
  );
}

export function DotPlot(result: Result) {
  const { job } = result;
  const query = useQuery();
  const { group = "", limit = "20" } = query;
  const isEmpty = !summaryNumber(job, "significant");
  const wanted = isEmpty ? { limit: 10 } : { max_q: fdrOf(job), limit: 2000 };
  const loading = both(
    useTable<Enriched>(job, "sets", { ...wanted, group, min_hits: 1 }),
    useWholeTable<Group>(job, "groups"),
  );
  const isGrouped = job.parameters.by !== "all";
  return (
    <div class="stack">
      <Loaded from={loading}>
        {([{ items, total }, groups]) => {
          const panels = panelsOf(items, Number(limit));
          const controls = (
            <Controls>
              {isGrouped && (
                <Setting
                  name="group"
                  label="Group"
                  value={group}
                  options={[
                    ["", "all groups"],
                    ...groups.items.map((one): [string, string] => [
                      one.group,
                      `${groupName(one.group)} (${counted(one.size, "gene")})`,
                    ]),
                  ]}
                />
              )}
              {!isEmpty && <Best value={limit} limits={[10, 20, 40, 80]} />}
            </Controls>
          );
          if (!items.length) {
            return (
              <Card>
                {controls}
                <p class="placeholder">No set is enriched in these genes.</p>
              </Card>
            );
          }
          const shown = panels.flat();
          const which = isEmpty
            ? `The ${counted(shown.length, "best candidate")}, not significant`
            : `${shown.length < total ? `The best ${count(shown.length)} of the` : "The"} ${counted(total, isGrouped ? "enrichment" : "set")} with q ≤ ${fdrOf(job)}`;
          return (
            <Figure
              title="Enriched gene sets"
              controls={controls}
              caption={`${which}, by rising p${isGrouped ? " in each group" : ""}. The dashed line is what chance gives.`}
              draw={(width) =>
                drawDots(Math.min(width, 900), job, panels, (row) => go(setLink(job, row, query)))
              }
              data={() => gridOf(shown)}
            />
          );
        }}
      </Loaded>
      <div class="stack screen-only">
        {query.set && <Members job={job} set={query.set} group={query.of} />}
        <ResultTable
          {...result}
          table="sets"
          columns={["set", ...(isGrouped ? ["group"] : []), "size", "hits", "expected", "p", "q"]}
          pageSize={10}
          rowLink={(_, row) => setLink(job, row, query)}
          isSelected={(row) => row.set === query.set && row.group === query.of}
        />
      </div>
    </div>
  );
}
