import { type Option, Options } from "../components/controls";
import type { InputProps } from "./Field";

export function OneOf(props: InputProps<string> & { options: Option[] }) {
  const { parameter, labelling, value, fallback, options, onChange } = props;
  return (
    <select
      {...labelling}
      value={value ?? fallback ?? ""}
      onChange={(event) => onChange(event.currentTarget.value || undefined)}
    >
      {!fallback && <option value="">{parameter.required ? "Choose…" : "not set"}</option>}
      <Options options={options} />
    </select>
  );
}

export function SomeOf(props: InputProps<string[]> & { options: [string, string][] }) {
  const { labelling, value = [], options, onChange } = props;
  function toggle(option: string) {
    const next = value.includes(option)
      ? value.filter((one) => one !== option)
      : [...value, option];
    onChange(next.length ? next : undefined);
  }
  return (
    <div {...labelling} role="group" class="checks">
      {options.map(([option, text]) => (
        <label key={option}>
          <input type="checkbox" checked={value.includes(option)} onChange={() => toggle(option)} />
          {text}
        </label>
      ))}
      {!options.length && <span class="muted">There is nothing to choose from.</span>}
    </div>
  );
}
