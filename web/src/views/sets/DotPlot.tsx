import { useEffect, useRef } from "preact/hooks";
import { go, jobLink, useQuery } from "../../address";
import type { Query } from "../../api/client";
import { both } from "../../api/hooks";
import type { Job, Row } from "../../api/types";
import { Copyable } from "../../components/buttons";
import { Controls, Setting } from "../../components/controls";
import { Card } from "../../components/layout";
import { Loaded } from "../../components/Loaded";
import { gridOf } from "../../figures/export";
import { Figure } from "../../figures/Figure";
import { count, counted, number } from "../../format";
import { fdrOf, foundNothing } from "../../job/describe";
import { useTable, useWholeTable } from "../../job/results";
import { ResultTable } from "../../job/ResultTable";
import { Best } from "../Best";
import type { Result } from "../view";
import { drawDots, type Enriched } from "./dotPlotDrawing";
import { groupName } from "./names";

interface Group {
  group: string;
  size: number;
}

export function setLink(job: Job, row: Row, query?: Query): string {
  return jobLink(job, "sets", { ...query, set: row.set, of: row.group });
}

const MOST_PANELS = 8;

/** The best rows of the best groups, about `limit` in all, so that no group hides the others. */
function panelsOf(rows: Enriched[], limit: number): Enriched[][] {
  const groups = [...Map.groupBy(rows, ({ group }) => group).values()].slice(0, MOST_PANELS);
  const each = Math.ceil(limit / groups.length);
  return groups.map((own) => own.slice(0, each));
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
  const isEmpty = foundNothing(job);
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
