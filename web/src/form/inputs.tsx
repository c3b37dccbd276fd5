// One input for each type of parameter. An undefined value leaves the choice to the server.

import type { FunctionComponent } from "preact";
import { useState } from "preact/hooks";
import type { Dataset, Parameter, StageRequest, Where } from "../api/types";
import { properName } from "../format";
import { OneOf, SomeOf } from "./choices";
import type { InputProps } from "./Field";
import { LevelPicker } from "./LevelPicker";
import { GeneSetsInput, JobInput, JobsInput } from "./references";
import { StageEditor } from "./StageEditor";

/** Keeps the text as it was typed. What is no number goes to the server, which says what is wrong. */
function NumberInput({ labelling, value, fallback, onChange }: InputProps<number | string>) {
  const [text, setText] = useState(String(value ?? ""));
  return (
    <input
      {...labelling}
      inputMode="decimal"
      value={text}
      placeholder={String(fallback ?? "not set")}
      onInput={({ currentTarget: { value: typed } }) => {
        setText(typed);
        if (!typed.trim()) onChange(undefined);
        else onChange(Number.isFinite(Number(typed)) ? Number(typed) : typed);
      }}
    />
  );
}

function TextInput({ labelling, value, fallback, onChange }: InputProps<string>) {
  return (
    <input
      {...labelling}
      value={value ?? ""}
      placeholder={fallback}
      onInput={(event) => onChange(event.currentTarget.value || undefined)}
    />
  );
}

function BooleanInput({ labelling, value, fallback, onChange }: InputProps<boolean>) {
  return (
    <input
      {...labelling}
      type="checkbox"
      checked={value ?? fallback}
      onChange={(event) => onChange(event.currentTarget.checked)}
    />
  );
}

/** A line that is one of the `known` names stays whole, even with spaces or commas in it. */
function parseNames(text: string, known: string[] = []): string[] {
  return text
    .split("\n")
    .map((line) => line.trim())
    .flatMap((line) => (known.includes(line) ? [line] : line.split(/[\s,;]+/)))
    .filter(Boolean);
}

function NamesInput({ labelling, dataset, value, onChange }: InputProps<string[]>) {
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

function WhereInput({ labelling, dataset, value = {}, onChange }: InputProps<Where>) {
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
        describe={(column, levels) => `${column} is ${levels.join(" or ")}`}
        onChange={onChange}
      />
    </div>
  );
}

function ListsInput({ labelling, value = {}, onChange }: InputProps<Groups>) {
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

function StagesInput(props: InputProps<StageRequest[]>) {
  const { labelling, dataset, stageColumn, value, onChange } = props;
  return (
    <div {...labelling} role="group">
      <StageEditor
        columns={dataset.columns}
        stageColumn={stageColumn}
        value={value ?? (stageColumn === dataset.stage_column ? dataset.stages : [])}
        onChange={onChange}
      />
    </div>
  );
}

const columnNames = (dataset: Dataset) => dataset.columns.map((column) => column.name);

const inputs = {
  integer: NumberInput,
  number: NumberInput,
  boolean: BooleanInput,
  text: TextInput,
  choice: (props: InputProps<string>) => (
    <OneOf
      {...props}
      options={(props.parameter.choices ?? []).map((name) => [name, properName(name)])}
    />
  ),
  column: (props: InputProps<string>) => <OneOf {...props} options={columnNames(props.dataset)} />,
  columns: (props: InputProps<string[]>) => (
    <SomeOf
      {...props}
      options={columnNames(props.dataset)
        .filter((name) => name !== props.stageColumn)
        .map((name) => [name, name])}
    />
  ),
  names: NamesInput,
  stages: StagesInput,
  where: WhereInput,
  lists: ListsInput,
  job: JobInput,
  jobs: JobsInput,
  gene_sets: GeneSetsInput,
} satisfies Record<Parameter["type"], unknown>;

export function ParameterInput(props: InputProps) {
  const Input = inputs[props.parameter.type] as FunctionComponent<InputProps>;
  return <Input {...props} />;
}
