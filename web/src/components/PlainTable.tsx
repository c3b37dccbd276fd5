import type { ComponentChildren } from "preact";
import { Scrolling } from "./layout";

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
