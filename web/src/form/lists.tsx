// Inputs for parameters that hold lists of names: of samples, of genes, or of a column's values.

import { useState } from "preact/hooks";
import type { Where } from "../api/types";
import type { InputProps } from "./Field";
import { LevelPicker } from "./LevelPicker";
import { describeWhere } from "./stages";

/** A line that is one of the `known` names stays whole, even with spaces or commas in it. */
function parseNames(text: string, known: string[] = []): string[] {
  return text
    .split("\n")
    .map((line) => line.trim())
    .flatMap((line) => (known.includes(line) ? [line] : line.split(/[\s,;]+/)))
    .filter(Boolean);
}

export function NamesInput({ labelling, dataset, value, onChange }: InputProps<string[]>) {
  const [text, setText] = useState(value?.join("\n") ?? "");
  return (
    <textarea
      {...labelling}
      rows={3}
      value={text}
      placeholder="One on each line"
      onInput={({ currentTarget }) => {
        const names = parseNames(currentTarget.value, dataset.samples);
        setText(currentTarget.value);
        onChange(names.length ? names : undefined);
      }}
    />
  );
}

type Groups = Record<string, string[]>;

interface ChipsProps {
  groups: Groups;
  describe: (name: string, items: string[]) => string;
  onChange: (groups: Groups | undefined) => void;
}

function GroupChips({ groups, describe, onChange }: ChipsProps) {
  const entries = Object.entries(groups);
  return (
    <div class="row">
      {entries.map(([name, items], index) => (
        <button
          key={name}
          type="button"
          class="chip"
          aria-label={`Remove ${describe(name, items)}`}
          onClick={() =>
            onChange(
              entries.length > 1 ? Object.fromEntries(entries.toSpliced(index, 1)) : undefined,
            )
          }
        >
          {describe(name, items)} ×
        </button>
      ))}
    </div>
  );
}

export function WhereInput({ labelling, dataset, value = {}, onChange }: InputProps<Where>) {
  return (
    <div {...labelling} role="group">
      <LevelPicker
        columns={dataset.columns}
        action="Add"
        onPick={(column, level) =>
          onChange({ ...value, [column]: [...new Set([...(value[column] ?? []), level])] })
        }
      />
      <GroupChips
        groups={value}
        describe={(column, levels) => describeWhere({ [column]: levels })}
        onChange={onChange}
      />
    </div>
  );
}

export function ListsInput({ labelling, value = {}, onChange }: InputProps<Groups>) {
  const [name, setName] = useState("");
  const [text, setText] = useState("");
  function add() {
    const title = name.trim() || `List ${Object.keys(value).length + 1}`;
    onChange({ ...value, [title]: parseNames(text) });
    setName("");
    setText("");
  }
  return (
    <div {...labelling} role="group" class="stack tight">
      <GroupChips
        groups={value}
        describe={(title, genes) => `${title} (${genes.length})`}
        onChange={onChange}
      />
      <input
        aria-label="Name of the list"
        placeholder="Name of the list"
        value={name}
        onInput={(event) => setName(event.currentTarget.value)}
      />
      <textarea
        aria-label="Gene symbols"
        placeholder="Gene symbols"
        rows={3}
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
      />
      <button type="button" disabled={!text.trim()} onClick={add}>
        Add this list
      </button>
    </div>
  );
}
