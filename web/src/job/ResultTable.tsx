// One of a job's tables, searched, filtered, sorted and paged by the server.

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Query } from "../api/client";
import type { Column, Row, Table } from "../api/types";
import { Exports } from "../components/buttons";
import { Controls, Search, Select } from "../components/controls";
import { Card } from "../components/layout";
import { Loaded } from "../components/Loaded";
import { Pager } from "../components/Pager";
import { fileName } from "../files";
import { label } from "../format";
import type { Result } from "../views/view";
import { fdrOf, foundNothing } from "./describe";
import { ResultRows, type RowLinks } from "./ResultRows";
import { useTable, useTableSettings } from "./results";
import { FilterChips, FilterForm } from "./TableFilters";

export interface TableProps extends Result, RowLinks {
  table: string;

  /** The columns to show; by default all. Downloads always have all. */
  columns?: string[];
  pageSize?: number;
  /** The order and filters that hold until the user changes them. */
  defaults?: Query;
  /** Where `q` does not decide: the column that does, further filters, and whether no row passes. */
  significance?: { column: string; filters: Query; isEmpty: boolean };
  controls?: ComponentChildren;
}

const FORMATS = { tsv: "TSV", csv: "CSV", xlsx: "Excel" };

function Glossary({ columns }: { columns: Column[] }) {
  return (
    <details>
      <summary>What the columns mean</summary>
      <dl class="glossary">
        {columns.map(({ name, help }) => (
          <div key={name}>
            <dt>{label(name)}</dt>
            <dd>{help}</dd>
          </div>
        ))}
      </dl>
    </details>
  );
}

function findTable(tables: Table[], name: string): Table {
  const table = tables.find((one) => one.name === name);
  if (!table) throw new Error(`This method has no table "${name}".`);
  return table;
}

export function ResultTable(props: TableProps) {
  const { job, method, dataset, pageSize = 15, rowLink, isSelected } = props;
  const table = findTable(method.tables, props.table);
  const columns = props.columns?.flatMap((name) => table.columns.filter((c) => c.name === name));
  const [{ show, offset, ...settings }, change] = useTableSettings(table.name);
  const [filtering, setFiltering] = useState(false);

  const { column: qColumn, filters } = props.significance ?? { column: "q", filters: {} };
  const hasQ = "fdr" in job.parameters && table.columns.some(({ name }) => name === qColumn);
  const isInsignificant = (row: Row, { name }: Column) =>
    hasQ && name === qColumn && Number(row[name] ?? 1) > fdrOf(job);
  const isEmpty = props.significance?.isEmpty ?? foundNothing(job);
  const showsAll = (show ?? (table.significant_only && !isEmpty ? "" : "all")) === "all";
  const query = {
    ...(hasQ && (showsAll ? { max_q: 1 } : { [`max_${qColumn}`]: fdrOf(job), ...filters })),
    ...props.defaults,
    ...settings,
  };
  const rows = useTable(job, table.name, { ...query, limit: pageSize, offset });
  // A row without a symbol shows its id in that column, so a short table need not repeat it.
  const repeatsIds =
    props.columns?.includes("symbol") &&
    rows.data?.items.every(({ gene, symbol }) => (symbol ?? gene) === gene);
  const shown = (columns ?? table.columns).filter(({ name }) => !repeatsIds || name !== "gene");

  return (
    <Card
      title={label(table.name)}
      help={columns ? undefined : table.help}
      actions={
        <Exports
          path={`jobs/${job.id}/${table.name}`}
          query={query}
          name={fileName(dataset.name, method.name, table.name)}
          formats={FORMATS}
        />
      }
    >
      <Controls>
        {props.controls}
        <Search
          label="Search"
          value={settings.search ?? ""}
          onChange={(search) => change({ search })}
        />
        {hasQ && (
          <Select
            label="Show"
            value={showsAll ? "all" : "significant"}
            options={["significant", "all"]}
            onChange={(value) => change({ show: value })}
          />
        )}
        <button aria-expanded={filtering} onClick={() => setFiltering(!filtering)}>
          Filter
        </button>
      </Controls>
      {filtering && <FilterForm columns={table.columns} onChange={change} />}
      <FilterChips columns={table.columns} settings={settings} onChange={change} />
      <Loaded from={rows}>
        {(list) =>
          list.total ? (
            <>
              <ResultRows
                job={job}
                title={label(table.name)}
                columns={shown}
                rows={list.items}
                sort={settings.sort ?? props.defaults?.sort}
                onSort={(sort) => change({ sort })}
                isInsignificant={isInsignificant}
                rowLink={rowLink}
                isSelected={isSelected}
              />
              <Pager list={list} onChange={(next) => change({ offset: next })} />
            </>
          ) : (
            <p class="placeholder">
              No {hasQ && !showsAll && "significant "}rows
              {Object.keys(settings).length > 0 && " match"}.
            </p>
          )
        }
      </Loaded>
      <Glossary columns={shown} />
    </Card>
  );
}
