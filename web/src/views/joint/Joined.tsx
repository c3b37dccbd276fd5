import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { useQuery } from "../../address";
import { both } from "../../api/hooks";
import type { Dataset, Job } from "../../api/types";
import { ActionButton } from "../../components/buttons";
import { Controls } from "../../components/controls";
import { Card } from "../../components/layout";
import { Loaded } from "../../components/Loaded";
import { PagedTable, type PlainColumn } from "../../components/PlainTable";
import { ProfileBadge } from "../../components/ProfileBadge";
import { gridOf, tsvFile } from "../../figures/export";
import { fileName, saveFile } from "../../files";
import { count, counted, geneName, number, percent } from "../../format";
import { fdrOf, foundNothing, summaryNumber } from "../../job/describe";
import { useTable, useWholeTable } from "../../job/results";
import { Best } from "../Best";
import { switchFilters } from "../bsm/selection";
import { CLASS_CAUTION } from "../bsm/states";
import { geneLink } from "../genes";
import { bestPairs, hubLink, type Pair } from "../pairs/pair";
import { GENE_COLOR, NETWORK_LIMITS, PairGraph } from "../pairs/PairGraph";

type Switch = {
  gene: string;
  symbol: string | null;
  profile: string;
  class: string;
  onset: string | null;
  switch_q: number;
};
type Hub = { gene: string; gains: number; losses: number };
type Both = Switch & Hub;

interface Jobs {
  bsm: Job;
  pairJob: Job;
  dataset: Dataset;
}

/** Not red and blue, which the pairs have. */
const CLASS_COLORS: Record<string, string> = {
  "oncogene-like": "#e69f00",
  "suppressor-like": "#007a59",
  transient: "#5b2a86",
};

const KEYS = [
  ...Object.entries(CLASS_COLORS).map(([label, color]) => ({ label, color })),
  { label: "no significant switch", color: GENE_COLOR },
];

const PAGE_SIZE = 15;

/** In the order of the hubs: those with the most pairs first. */
function joined(switches: Switch[], hubs: Hub[]): Both[] {
  const byGene = new Map(switches.map((row) => [row.gene, row]));
  return hubs.flatMap(({ gene, gains, losses }) => {
    const row = byGene.get(gene);
    if (!row) return [];
    const { symbol, profile, onset, switch_q } = row;
    return { gene, symbol, profile, class: row.class, onset, switch_q, gains, losses };
  });
}

function finding({ bsm, pairJob }: Jobs, switches: number, rewired: number, shared: number) {
  if (!switches) return `No gene both switches and rewires: job ${bsm.id} found no switch.`;
  if (!rewired) return `No gene both switches and rewires: job ${pairJob.id} found no pair.`;
  const opening = shared
    ? `${counted(shared, "gene both switches and rewires", "genes both switch and rewire")}: ${percent(shared / rewired)} of`
    : "No gene both switches and rewires: none of";
  return `${opening} the ${counted(rewired, "gene")} in significant pairs. Of all genes that BSM tested, ${percent(switches / summaryNumber(bsm, "genes_tested"))} switch.`;
}

function BothTable({ bsm, pairJob, dataset, rows }: Jobs & { rows: Both[] }) {
  const offset = Number(useQuery().offset ?? 0);
  const items = rows.slice(offset, offset + PAGE_SIZE);
  const list = { items, total: rows.length, limit: PAGE_SIZE, offset };
  const title = "Genes that both switch and rewire";
  const columns: PlainColumn<Both>[] = [
    { title: "Gene", cell: (row) => <a href={geneLink(bsm, row)}>{geneName(row)}</a> },
    { title: "Row", cell: (row) => row.gene },
    { title: "Profile", cell: (row) => <ProfileBadge profile={row.profile} stages={bsm.stages} /> },
    { title: "Class", cell: (row) => row.class },
    { title: "Onset", cell: (row) => row.onset },
    { title: "Switch q", cell: (row) => number(row.switch_q), numeric: true },
    { title: "Gains", cell: (row) => count(row.gains), numeric: true },
    { title: "Losses", cell: (row) => count(row.losses), numeric: true },
    {
      title: "Pairs",
      cell: (row) => <a href={hubLink(pairJob, row)}>{count(row.gains + row.losses)}</a>,
      numeric: true,
    },
  ];
  const save = () =>
    saveFile(`${fileName(dataset.name, "switch and rewire")}.tsv`, tsvFile(gridOf(rows)));
  return (
    <Card
      title={title}
      help="Those with the most significant pairs first. A gene that switches off is left with noise, which by itself can end its correlations."
      actions={
        <div class="downloads screen-only">
          <ActionButton kind="quiet" label="Download the genes as TSV" action={save}>
            TSV
          </ActionButton>
        </div>
      }
    >
      <PagedTable label={title} columns={columns} list={list} setting="offset" />
    </Card>
  );
}

export function Joined({ choice, ...jobs }: Jobs & { choice: ComponentChildren }) {
  const { bsm, pairJob } = jobs;
  const { limit = "150" } = useQuery();
  const query = bestPairs(pairJob, Number(limit));
  const pairs = useTable<Pair>(pairJob, "pairs", query);
  const switches = useWholeTable<Switch>(bsm, "genes", switchFilters(bsm));
  const hubs = useWholeTable<Hub>(pairJob, "hubs");
  const colors = useMemo(
    () =>
      new Map(switches.data?.items.map((row) => [row.gene, CLASS_COLORS[row.class] ?? GENE_COLOR])),
    [switches.data],
  );
  const isEmpty = foundNothing(pairJob);
  return (
    <Loaded from={both(pairs, both(switches, hubs))}>
      {([{ items }, [switching, rewired]]) => {
        const rows = joined(switching.items, rewired.items);
        return (
          <div class="stack">
            <p class="opening">{finding(jobs, switching.total, rewired.total, rows.length)}</p>
            <PairGraph
              job={pairJob}
              found={items}
              title={`Network by profile class${isEmpty ? " (not significant)" : ""}`}
              caption={`The best ${counted(items.length, isEmpty ? "candidate pair" : "significant pair")} of job ${pairJob.id}, with the switches of job ${bsm.id} (switch q ≤ ${fdrOf(bsm)}). ${CLASS_CAUTION}`}
              coloring={{ colors, keys: KEYS }}
              controls={
                <Controls>
                  {choice}
                  <Best value={limit} limits={NETWORK_LIMITS} />
                </Controls>
              }
              files={{ job: pairJob, query }}
            />
            {rows.length > 0 && <BothTable {...jobs} rows={rows} />}
          </div>
        );
      }}
    </Loaded>
  );
}
