import { useMemo } from "preact/hooks";
import { go, jobLink, useQuery } from "../../address";
import type { Job } from "../../api/types";
import { Controls } from "../../components/controls";
import { Loaded } from "../../components/Loaded";
import { ACCENT, GREY, INK } from "../../figures/colors";
import { gridOf } from "../../figures/export";
import type { Graph } from "../../figures/graphLayout";
import { Network } from "../../figures/Network";
import { counted, number, shortened } from "../../format";
import { useWholeTable } from "../../job/results";
import { Best } from "../Best";
import type { Result } from "../view";
import { groupName, setLabel } from "./names";

interface Link {
  a: string;
  b: string;
  shared: number;
  p: number;
  kind: "group" | "set";
}

/** Related sets nearly all overlap, and with every link drawn none could be followed. */
const CLOSEST = 2;

function chosenLinks(links: Link[], limit: number): Link[] {
  const enriched = links.filter(({ kind }) => kind === "group");
  const sets = [...new Set(enriched.map(({ b }) => b))].slice(0, limit);
  const between = links
    .filter(({ a, b, kind }) => kind === "set" && sets.includes(a) && sets.includes(b))
    .sort((one, other) => one.p - other.p);
  const closest = sets.flatMap((set) =>
    between.filter(({ a, b }) => a === set || b === set).slice(0, CLOSEST),
  );
  return [...enriched.filter(({ b }) => sets.includes(b)), ...new Set(closest)];
}

/** A set may have a group's name. */
const idOf = (kind: Link["kind"], name: string) => `${kind} ${name}`;

function graphOf(links: Link[]): Graph {
  const enriched = links.filter(({ kind }) => kind === "group");
  const most = Math.max(...enriched.map(({ shared }) => shared));
  const groups = [...new Set(enriched.map(({ a }) => a))];
  const sets = enriched.filter((link) => enriched.find(({ b }) => b === link.b) === link);
  return {
    nodes: [
      ...groups.map((group) => ({
        id: idOf("group", group),
        label: groupName(group),
        tip: groupName(group),
        color: INK,
        radius: 13,
      })),
      ...sets.map(({ a, b, shared, p }) => ({
        id: idOf("set", b),
        label: shortened(setLabel(b), 34),
        tip: `${b}\n${counted(shared, "gene")} (${groupName(a)}), p = ${number(p)}`,
        color: ACCENT,
        radius: 3 + 9 * Math.sqrt(shared / most),
      })),
    ],
    edges: links.map(({ a, b, shared, p, kind }) => ({
      source: idOf(kind, a),
      target: idOf("set", b),
      tip: `${counted(shared, "gene")} shared, p = ${number(p)}`,
      color: kind === "group" ? GREY : ACCENT,
      dashed: kind === "set",
      stretch: kind === "set" ? 0.7 : 1.5,
    })),
    edgeLength: 80,
  };
}

function Concepts({ job, links, limit }: { job: Job; links: Link[]; limit: string }) {
  const shown = useMemo(() => chosenLinks(links, Number(limit)), [links, limit]);
  const graph = useMemo(() => graphOf(shown), [shown]);
  const open = (id: string) => {
    const link = shown.find(({ b }) => idOf("set", b) === id);
    if (link) go(jobLink(job, "sets", { set: link.b, of: link.a }));
  };
  return (
    <Network
      title="Molecular-concept map"
      controls={
        <Controls>
          <Best value={limit} limits={[10, 15, 25, 50]} />
        </Controls>
      }
      graph={graph}
      keys={[
        { label: "list of genes", color: INK },
        { label: "gene set", color: ACCENT },
        { label: "enriched", color: GREY, shape: "line" },
        { label: "sets that overlap", color: ACCENT, shape: "dashed" },
      ]}
      caption={
        <>
          Each list is linked to its enriched sets, and each set to the {CLOSEST} that it overlaps
          most clearly; sets that are linked tell much the same story. A set's size shows how many
          of the list's genes it holds.{" "}
          <span class="screen-only">Click a set for those genes.</span>
        </>
      }
      data={() => gridOf(shown)}
      onNode={open}
    />
  );
}

export function ConceptMap({ job }: Result) {
  const { limit = "15" } = useQuery();
  return (
    <Loaded from={useWholeTable<Link>(job, "links")}>
      {({ items }) =>
        items.length ? (
          <Concepts job={job} links={items} limit={limit} />
        ) : (
          <p class="placeholder">No set is enriched, so there is no concept map.</p>
        )
      }
    </Loaded>
  );
}
