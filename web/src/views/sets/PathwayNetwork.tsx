import { useMemo } from "preact/hooks";
import { jobLink, useQuery } from "../../address";
import { type Query, withQuery } from "../../api/client";
import { useApi } from "../../api/hooks";
import type { Job, Row } from "../../api/types";
import { Controls } from "../../components/controls";
import { Loaded } from "../../components/Loaded";
import { WithFigure } from "../../components/WithFigure";
import { bestOf, count, counted, number } from "../../format";
import { fdrOf } from "../../job/describe";
import { useTable } from "../../job/results";
import { ResultTable } from "../../job/ResultTable";
import { Best } from "../Best";
import type { Pair } from "../pairs/pair";
import { NETWORK_LIMITS, PairGraph } from "../pairs/PairGraph";
import { SourceJob } from "../SourceJob";
import type { Result } from "../view";
import { setLabel } from "./names";

export type Pathway = { set: string; hits: number; pes: number; p: number; q: number };

export function pathwayLink(job: Job, { set }: Row, query?: Query): string {
  return jobLink(job, "network", { ...query, set });
}

/** The network in Cytoscape's form. */
interface Exported {
  elements: {
    nodes: { data: { id: string; symbol: string | null } }[];
    edges: {
      data: { source: string; target: string } & Omit<Pair, `${"gene" | "symbol"}_${"a" | "b"}`>;
    }[];
  };
}

function pairsOf({ elements: { nodes, edges } }: Exported): Pair[] {
  const symbols = new Map(nodes.map(({ data }) => [data.id, data.symbol]));
  return edges.map(({ data: { source, target, ...measures } }) => ({
    gene_a: source,
    gene_b: target,
    symbol_a: symbols.get(source) ?? null,
    symbol_b: symbols.get(target) ?? null,
    ...measures,
  }));
}

function PathwayGraph({ job, pairJob, pathway }: { job: Job; pairJob: Job; pathway: Pathway }) {
  const { limit = "150" } = useQuery();
  const query = { set: pathway.set, limit };
  const network = useApi<Exported>(
    withQuery(`jobs/${job.id}/network`, { ...query, format: "cyjs" }),
  );
  const found = useMemo(() => (network.data ? pairsOf(network.data) : []), [network.data]);
  const part = bestOf(found.length, pathway.hits);
  const unsure = found.filter(({ q }) => q > fdrOf(pairJob)).length;
  return (
    <Loaded from={network}>
      {() => (
        <PairGraph
          job={pairJob}
          found={found}
          title={setLabel(pathway.set) + (pathway.q <= fdrOf(job) ? "" : " (not significant)")}
          caption={`${part}${counted(pathway.hits, "pair")} with both genes in this set; PES ${number(pathway.pes)}, q = ${number(pathway.q)}.${unsure ? ` Pairs shown that are not significant themselves: ${count(unsure)}.` : ""}`}
          controls={
            <Controls>
              <Best value={limit} limits={NETWORK_LIMITS} />
            </Controls>
          }
          files={{ job, query }}
        />
      )}
    </Loaded>
  );
}

export function PathwayNetwork(result: Result) {
  const { job } = result;
  const query = useQuery();
  const found = useTable<Pathway>(job, "sets", { set: query.set, min_hits: 1, limit: 1 });
  const pathway = found.data?.items[0];
  return (
    <WithFigure
      subject={query.set ?? ""}
      figure={
        <Loaded from={found}>
          {() =>
            pathway ? (
              <SourceJob job={job}>
                {(pairJob) => <PathwayGraph {...{ job, pairJob, pathway }} />}
              </SourceJob>
            ) : (
              <p class="placeholder">No pair has both its genes in {query.set ?? "one set"}.</p>
            )
          }
        </Loaded>
      }
    >
      <ResultTable
        {...result}
        table="sets"
        defaults={{ min_hits: 1 }}
        columns={["set", "hits", "pes", "q"]}
        rowLink={(_, row) => pathwayLink(job, row, query)}
        isSelected={({ set }) => set === pathway?.set}
      />
    </WithFigure>
  );
}
