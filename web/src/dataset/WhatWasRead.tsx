import { request, withQuery } from "../api/client";
import { useAction, useApi, useList } from "../api/hooks";
import type { Dataset, GeneValues, List, Sample } from "../api/types";
import { Card, Notes } from "../components/layout";
import { Loaded, ProblemText } from "../components/Loaded";
import { type PlainColumn, PlainTable } from "../components/PlainTable";
import { Field } from "../form/Field";
import { FileDrop } from "../form/FileDrop";
import { count, counted, percent } from "../format";

export interface StepProps {
  dataset: Dataset;
  /** To be called once the data set has changed. */
  reload: () => void;
}

const CORNER = { limit: 6, sample_limit: 7 };

function Corner({ dataset }: { dataset: Dataset }) {
  const genes = useApi<List<GeneValues>>(withQuery(`datasets/${dataset.id}/genes`, CORNER));
  const samples = dataset.samples?.slice(0, CORNER.sample_limit) ?? [];
  const columns: PlainColumn<GeneValues>[] = [
    { title: "Gene", cell: (row) => row.gene },
    { title: "Symbol", cell: (row) => row.symbol ?? "–" },
    ...samples.map((title, index) => ({
      title,
      numeric: true,
      cell: ({ values: { [index]: value } }: GeneValues) =>
        value == null ? "missing" : Number(value.toPrecision(10)),
    })),
  ];
  return (
    <Loaded from={genes}>
      {({ items }) => <PlainTable label="A corner of the matrix" columns={columns} items={items} />}
    </Loaded>
  );
}

export function useSamples(dataset: Dataset) {
  return useList<Sample>(`datasets/${dataset.id}/samples`);
}

function Unmatched({ dataset }: { dataset: Dataset }) {
  const names = useSamples(dataset)
    .data?.items.filter(({ annotations }) => Object.values(annotations).every((cell) => !cell))
    .map((sample) => sample.name);
  return names?.length ? (
    <details class="notes" open={names.length <= 20}>
      <summary>The sheet says nothing of {counted(names.length, "sample")}</summary>
      <p>{names.join(", ")}</p>
    </details>
  ) : null;
}

const SHOWN_LEVELS = 6;

const SHEET_COLUMNS: PlainColumn<Dataset["columns"][number]>[] = [
  { title: "Column", cell: (column) => column.name },
  {
    title: "Values (samples)",
    cell: ({ levels, level_count }) =>
      levels
        .slice(0, SHOWN_LEVELS)
        .map((level) => `${level.value} (${count(level.count)})`)
        .join(", ") +
      (level_count > SHOWN_LEVELS ? ` and ${count(level_count - SHOWN_LEVELS)} more` : ""),
  },
];

function NewSheet({ dataset, reload }: StepProps) {
  const { busy, problem, start } = useAction();
  async function replace(file: File) {
    const body = new FormData();
    body.set("samples", file);
    await request(`datasets/${dataset.id}/samples`, { method: "PUT", body });
    reload();
  }
  return (
    <details open={!dataset.columns.length} aria-busy={busy}>
      <summary>{dataset.columns.length ? "Replace the sheet" : "Add a sheet"}</summary>
      <Field name="samples" label="Sample sheet" help="Existing jobs keep the labels they had.">
        {(labelling) => (
          <FileDrop labelling={labelling} onChange={(file) => file && start(() => replace(file))} />
        )}
      </Field>
      <ProblemText problem={problem} />
    </details>
  );
}

export function WhatWasRead({ dataset, reload }: StepProps) {
  const { gene_count, sample_count, missing_count, columns } = dataset;
  const missing = missing_count
    ? `${counted(missing_count, "value")} missing (${percent(missing_count / gene_count / sample_count)})`
    : "no value missing";
  return (
    <>
      <Card
        title={`${counted(gene_count, "gene")} × ${counted(sample_count, "sample")}, ${missing}`}
        help="The top left corner of the matrix. Check that genes and samples are where they belong."
      >
        <Corner dataset={dataset} />
        <Notes notes={dataset.notes} open />
      </Card>
      <Card title="Sample sheet">
        {columns.length > 0 && (
          <>
            <div class="short">
              <PlainTable label="The sheet's columns" columns={SHEET_COLUMNS} items={columns} />
            </div>
            <Unmatched key={JSON.stringify(columns)} dataset={dataset} />
          </>
        )}
        <NewSheet dataset={dataset} reload={reload} />
      </Card>
    </>
  );
}
