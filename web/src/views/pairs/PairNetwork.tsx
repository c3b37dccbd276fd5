import { jobLink, setQuery, useQuery } from "../../address";
import { Controls, Search, Setting } from "../../components/controls";
import { Loaded } from "../../components/Loaded";
import { bestOf, counted } from "../../format";
import { foundNothing } from "../../job/describe";
import { useTable } from "../../job/results";
import { ResultTable } from "../../job/ResultTable";
import { Best } from "../Best";
import type { Result } from "../view";
import * as pairs from "./pair";
import { NETWORK_LIMITS, PairGraph } from "./PairGraph";

export function PairNetwork(result: Result) {
  const { job, method } = result;
  const { gene = "", direction = "", limit = "150" } = useQuery();
  const query = { ...pairs.bestPairs(job, Number(limit)), gene, direction };
  const loading = useTable<pairs.Pair>(job, "pairs", query);
  const columns = method.tables.find(({ name }) => name === "pairs")?.columns;
  const controls = (
    <Controls>
      <Search label="Around the gene" value={gene} onChange={(text) => setQuery({ gene: text })} />
      {columns?.some(({ name }) => name === "direction") && (
        <Setting
          name="direction"
          label="Direction"
          value={direction}
          options={[["", "both"], "gain", "loss"]}
        />
      )}
      <Best value={limit} limits={NETWORK_LIMITS} />
      {gene && (
        <a class="button" href={jobLink(job, "network", { direction, limit })}>
          Whole network
        </a>
      )}
    </Controls>
  );
  const kind = foundNothing(job) ? "candidate pair" : "significant pair";
  const warning = foundNothing(job) ? " (not significant)" : "";
  return (
    <div class="stack">
      <Loaded from={loading}>
        {({ items, total }) => {
          const centre = items.flatMap(pairs.genesOf).find(({ id }) => id === gene)?.name ?? gene;
          const part = bestOf(items.length, total);
          return (
            <PairGraph
              job={job}
              found={items}
              title={(gene ? `Neighbourhood of ${centre}` : "Network") + warning}
              controls={controls}
              files={{ job, query }}
              caption={`${part}${counted(total, kind)}${gene && ` with ${centre}`}.`}
            />
          );
        }}
      </Loaded>
      {method.tables.some(({ name }) => name === "hubs") && (
        <div class="screen-only">
          <ResultTable
            {...result}
            table="hubs"
            columns={["symbol", "gene", "gains", "losses"]}
            pageSize={10}
            rowLink={pairs.hubLink}
          />
        </div>
      )}
    </div>
  );
}
