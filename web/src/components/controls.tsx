// Small labelled inputs for the row above a figure or a table.

import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { setQuery } from "../address";

export function Controls({ children }: { children: ComponentChildren }) {
  return <div class="controls screen-only">{children}</div>;
}

/** A value, or a value with the text that shows it. */
export type Option = string | [value: string, text: string];

export function Options({ options }: { options: Option[] }) {
  return (
    <>
      {options.map((option) => {
        const [value, text] = typeof option === "string" ? [option, option] : option;
        return (
          <option key={value} value={value}>
            {text}
          </option>
        );
      })}
    </>
  );
}

interface ControlProps {
  label: string;
  value: string;
  onChange: (value: string) => void;
}

type SelectProps = ControlProps & { options: Option[] };

export function Select({ label, value, options, onChange }: SelectProps) {
  return (
    <label class="control">
      <span>{label}</span>
      <select
        aria-label={label}
        value={value}
        onChange={(event) => onChange(event.currentTarget.value)}
      >
        <Options options={options} />
      </select>
    </label>
  );
}

/** A choice that the address holds, as `name`. */
export function Setting({ name, ...select }: Omit<SelectProps, "onChange"> & { name: string }) {
  return <Select {...select} onChange={(value) => setQuery({ [name]: value })} />;
}

const TYPING_PAUSE_MILLISECONDS = 300;

/** Reports its text once typing pauses. */
export function Search({ label, value, onChange }: ControlProps) {
  const input = useRef<HTMLInputElement>(null);
  const timer = useRef<number | undefined>(undefined);
  useEffect(() => {
    if (input.current && input.current !== document.activeElement) input.current.value = value;
  }, [value]);
  useEffect(() => () => clearTimeout(timer.current), []);
  return (
    <label class="control">
      <span>{label}</span>
      <input
        ref={input}
        type="search"
        onInput={({ currentTarget }) => {
          clearTimeout(timer.current);
          timer.current = setTimeout(
            () => onChange(currentTarget.value.trim()),
            TYPING_PAUSE_MILLISECONDS,
          );
        }}
      />
    </label>
  );
}
