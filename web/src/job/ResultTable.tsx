// One of a job's tables, searched, filtered, sorted and paged by the server.

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { go } from "../address";
import type { Query } from "../api/client";
import type { Column, Job, Row, Table } from "../api/types";
import { Exports } from "../components/buttons";
import { Controls, Search, Select } from "../components/controls";
import { Card, Scrolling } from "../components/layout";
import { Loaded } from "../components/Loaded";
import { Pager } from "../components/Pager";
import { ProfileBadge } from "../components/ProfileBadge";
import { PROFILE } from "../figures/export";
import { fileName } from "../files";
import { cell, label } from "../format";
import type { Result } from "../views/view";
import { fdrOf } from "./describe";
import { useTable, useTableSettings } from "./results";
import { FilterChips, FilterForm, isNumeric } from "./TableFilters";

export interface TableProps extends Result {
  table: string;
  title?: string;
  /** The columns to show; by default all. Downloads always have all. */
  columns?: string[];
  pageSize?: number;
  /** The order and filters that hold until the user changes them. */
  defaults?: Query;
  /** The column that says whether a row is significant, where that is not `q`; the filters that go with
   * it; and whether no row passes. */
  significance?: { column: string; filters: Query; isEmpty: boolean };
  /** The address of a row's plot. */
  rowLink?: (job: Job, row: Row) => string;
  isSelected?: (row: Row) => boolean;
  controls?: ComponentChildren;
}

const FORMATS = { tsv: "TSV", csv: "CSV", xlsx: "Excel" };

function CellText({ column, row, stages }: { column: Column; row: Row; stages: Job["stages"] }) {
  const value = row[column.name];
  if (column.type === "profile" && typeof value === "string" && PROFILE.test(value)) {
    return <ProfileBadge profile={value} stages={stages} />;
  }
  const id = column.type === "symbol" && row[column.name.replace("symbol", "gene")];
  return <>{cell(value ?? (id || null))}</>;
}

interface HeaderProps {
  column: Column;
  sort: Query[string];
  onSort: (sort: string | null) => void;
}

function Header({ column, sort, onSort }: HeaderProps) {
  const { name, help } = column;
  const order = sort === name ? "ascending" : sort === `-${name}` ? "descending" : undefined;
  return (
    <th scope="col" class={isNumeric(column) ? "numeric" : undefined} aria-sort={order}>
      <button data-tip={help} onClick={() => onSort(order === "ascending" ? `-${name}` : name)}>
        {label(name)}
      </button>
    </th>
  );
}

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
  const isSignificant = (row: Row) => !hasQ || Number(row[qColumn] ?? 1) <= fdrOf(job);
  const foundNothing = props.significance?.isEmpty ?? job.summary?.significant === 0;
  const showsAll = (show ?? (table.significant_only && !foundNothing ? "" : "all")) === "all";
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

  function tableRow(row: Row) {
    const href = rowLink?.(job, row);
    const classes = [href && "linked", isSelected?.(row) && "selected"];
    return (
      <tr
        class={classes.filter(Boolean).join(" ")}
        onClick={({ target }) => href && !(target as Element).closest("a") && go(href)}
      >
        {shown.map((column, index) => {
          const text = <CellText column={column} row={row} stages={job.stages} />;
          return (
            <td class={isNumeric(column) ? "numeric" : undefined}>
              {column.name === qColumn && !isSignificant(row) && (
                <abbr class="tag" title="not significant">
                  n.s.
                </abbr>
              )}
              {href && index === 0 ? <a href={href}>{text}</a> : text}
            </td>
          );
        })}
      </tr>
    );
  }

  return (
    <Card
      title={props.title ?? label(table.name)}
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
              <Scrolling label={label(table.name)}>
                <table class="results">
                  <thead>
                    <tr>
                      {shown.map((column) => (
                        <Header
                          key={column.name}
                          column={column}
                          sort={settings.sort ?? props.defaults?.sort}
                          onSort={(sort) => change({ sort })}
                        />
                      ))}
                    </tr>
                  </thead>
                  <tbody>{list.items.map(tableRow)}</tbody>
                </table>
              </Scrolling>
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
