import type { ComponentChildren } from "preact";
import { setQuery } from "../address";
import type { List } from "../api/types";
import { Scrolling } from "./layout";
import { Pager } from "./Pager";

export interface PlainColumn<Item> {
  title: string;
  cell: (item: Item) => ComponentChildren;
  numeric?: boolean;
}

interface Props<Item> {
  label: string;
  columns: PlainColumn<Item>[];
  items: Item[];
}

export function PlainTable<Item>({ label, columns, items }: Props<Item>) {
  const kind = (column: PlainColumn<Item>) => (column.numeric ? "numeric" : undefined);
  return (
    <Scrolling label={label}>
      <table>
        <thead>
          <tr>
            {columns.map((column) => (
              <th scope="col" class={kind(column)}>
                {column.title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {items.map((item) => (
            <tr>
              {columns.map((column) => (
                <td class={kind(column)}>{column.cell(item)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scrolling>
  );
}

interface PagedProps<Item> extends Omit<Props<Item>, "items"> {
  list: List<Item>;
  /** The name under which the address holds the page's offset. */
  setting: string;
}

export function PagedTable<Item>({ list, setting, ...table }: PagedProps<Item>) {
  return (
    <>
      <PlainTable {...table} items={list.items} />
      <Pager list={list} onChange={(offset) => setQuery({ [setting]: offset })} />
    </>
  );
}
