import { useState } from "preact/hooks";
import type { SheetColumn } from "../api/types";
import { Select } from "../components/controls";

interface Props {
  columns: SheetColumn[];
  action: string;
  onPick: (column: string, level: string) => void;
}

/** Picks one value of one column of the sample sheet. */
export function LevelPicker({ columns, action, onPick }: Props) {
  const [name, setName] = useState("");
  const [value, setValue] = useState("");
  const column = columns.find((one) => one.name === name) ?? columns[0];
  const level = column?.levels.find((one) => one.value === value) ?? column?.levels[0];
  if (!column) return <p class="muted">The sample sheet has no columns.</p>;
  return (
    <div class="controls">
      <Select
        label="Column"
        value={column.name}
        options={columns.map((one) => one.name)}
        onChange={setName}
      />
      <Select
        label="Value"
        value={level?.value ?? ""}
        options={column.levels.map(({ value, count }) => [value, `${value} (${count})`])}
        onChange={setValue}
      />
      <button type="button" onClick={() => level && onPick(column.name, level.value)}>
        {action}
      </button>
    </div>
  );
}
