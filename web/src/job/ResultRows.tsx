// One page of a job's table, under headers that sort it.

import { go } from "../address";
import type { Query } from "../api/client";
import type { Column, Job, Row } from "../api/types";
import { Scrolling } from "../components/layout";
import { ProfileBadge } from "../components/ProfileBadge";
import { cell, label } from "../format";
import { PROFILE } from "../profiles";
import { isNumeric } from "./TableFilters";

function CellText({ column, row, stages }: { column: Column; row: Row; stages: Job["stages"] }) {
  const value = row[column.name];
  if (column.type === "profile" && typeof value === "string" && PROFILE.test(value)) {
    return <ProfileBadge profile={value} stages={stages} />;
  }
  const id = column.type === "symbol" && row[column.name.replace("symbol", "gene")];
  return <>{cell(value ?? (id || null))}</>;
}

interface Sorting {
  sort: Query[string];
  onSort: (sort: string) => void;
}

function Header({ column, sort, onSort }: Sorting & { column: Column }) {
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

export interface RowLinks {
  /** The address of a row's plot. */
  rowLink?: (job: Job, row: Row) => string;
  isSelected?: (row: Row) => boolean;
}

interface Props extends Sorting, RowLinks {
  job: Job;
  title: string;
  columns: Column[];
  rows: Row[];
  /** Whether a cell gets the tag "n.s.". */
  isInsignificant: (row: Row, column: Column) => boolean;
}

export function ResultRows(props: Props) {
  const { job, columns, sort, onSort } = props;
  function tableRow(row: Row) {
    const href = props.rowLink?.(job, row);
    const classes = [href && "linked", props.isSelected?.(row) && "selected"];
    return (
      <tr
        class={classes.filter(Boolean).join(" ")}
        onClick={({ target }) => href && !(target as Element).closest("a") && go(href)}
      >
        {columns.map((column, index) => {
          const text = <CellText column={column} row={row} stages={job.stages} />;
          return (
            <td class={isNumeric(column) ? "numeric" : undefined}>
              {props.isInsignificant(row, column) && (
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
    <Scrolling label={props.title}>
      <table class="results">
        <thead>
          <tr>
            {columns.map((column) => (
              <Header key={column.name} column={column} sort={sort} onSort={onSort} />
            ))}
          </tr>
        </thead>
        <tbody>{props.rows.map(tableRow)}</tbody>
      </table>
    </Scrolling>
  );
}
