import { useState } from "preact/hooks";
import type { Query } from "../api/client";
import type { Column } from "../api/types";
import { Select } from "../components/controls";
import { label } from "../format";

export const isNumeric = ({ type }: Pick<Column, "type">) =>
  type === "number" || type === "integer";

/** The filters that the API takes, as [name, text]. */
function filtersOf(columns: Column[]): [string, string][] {
  return columns.flatMap(({ name, type }): [string, string][] =>
    isNumeric({ type })
      ? [
          [`min_${name}`, `${label(name)} ≥`],
          [`max_${name}`, `${label(name)} ≤`],
        ]
      : [[name, `${label(name)} is`]],
  );
}

interface Props {
  columns: Column[];
  settings: Query;
  onChange: (changes: Query) => void;
}

export function FilterForm({ columns, onChange }: Omit<Props, "settings">) {
  const filters = filtersOf(columns);
  const [name, setName] = useState(filters[0]?.[0] ?? "");
  return (
    <form
      class="controls screen-only"
      onSubmit={(event) => {
        event.preventDefault();
        onChange({ [name]: (new FormData(event.currentTarget).get("value") as string).trim() });
      }}
    >
      <Select label="Rows where" value={name} options={filters} onChange={setName} />
      <input name="value" aria-label="Value" placeholder="value" required />
      <button>Add filter</button>
    </form>
  );
}

export function FilterChips({ columns, settings, onChange }: Props) {
  const active = filtersOf(columns).filter(([name]) => settings[name] !== undefined);
  return active.length ? (
    <div class="row screen-only">
      {active.map(([name, text]) => (
        <button
          key={name}
          class="chip"
          aria-label={`Remove the filter ${text} ${settings[name]}`}
          onClick={() => onChange({ [name]: null })}
        >
          {text} {settings[name]} ×
        </button>
      ))}
    </div>
  ) : null;
}
