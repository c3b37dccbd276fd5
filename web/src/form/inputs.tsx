// One input for each type of parameter. An undefined value leaves the choice to the server.

import type { FunctionComponent } from "preact";
import { useState } from "preact/hooks";
import type { Dataset, Parameter, StageRequest } from "../api/types";
import { properName } from "../format";
import { OneOf, SomeOf } from "./choices";
import type { InputProps } from "./Field";
import { ListsInput, NamesInput, WhereInput } from "./lists";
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
