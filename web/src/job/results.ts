// Loading what a job has found.

import { setQuery, useQuery } from "../address";
import { type Query, withQuery } from "../api/client";
import { useApi, useList } from "../api/hooks";
import type { Job, List, Row } from "../api/types";

/** Rows of one of a job's tables. */
export function useTable<Item = Row>(job: Job, table: string, query?: Query) {
  return useApi<List<Item>>(withQuery(`jobs/${job.id}/${table}`, query));
}

/** All rows that match. Not for tables of pairs, which may have millions. */
export function useWholeTable<Item = Row>(job: Job, table: string, query?: Query) {
  return useList<Item>(`jobs/${job.id}/${table}`, query);
}

/** The reply of one of the figure endpoints. */
export function useFigure<Data>(job: Job, name: string, query?: Query) {
  return useApi<Data>(withQuery(`jobs/${job.id}/figures/${name}`, query));
}

/** A table's search, filters, order and page. The address holds them as "TABLE.SETTING". */
export function useTableSettings(table: string) {
  const prefix = `${table}.`;
  const settings = Object.fromEntries(
    Object.entries(useQuery())
      .filter(([name]) => name.startsWith(prefix))
      .map(([name, value]) => [name.slice(prefix.length), value]),
  );
  function change(changes: Query) {
    const entries = Object.entries({ offset: null, ...changes });
    setQuery(Object.fromEntries(entries.map(([name, value]) => [prefix + name, value])));
  }
  return [settings, change] as const;
}
