import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import type { Problem } from "../api/client";
import type { Dataset, Parameter } from "../api/types";
import { ProblemText } from "../components/Loaded";

/** What ties an input to its label, help and error. */
export interface Labelling {
  id: string;
  "aria-labelledby": string;
  "aria-describedby": string;
}

/** What the input of a method's parameter gets. */
export interface InputProps<Value = unknown> {
  parameter: Parameter;
  dataset: Dataset;
  stageColumn: string | null;
  labelling: Labelling;
  value: Value | undefined;
  /** What the server takes when there is no value. */
  fallback: Value | undefined;
  onChange: (value: Value | undefined) => void;
}

interface Props {
  /** Its name in the API, by which a problem finds it. */
  name: string;
  label: string;
  help?: ComponentChildren;
  problem?: Problem;
  children: (labelling: Labelling) => ComponentChildren;
}

export function Field({ name, label, help, problem, children }: Props) {
  const id = useId();
  const own = problem?.field === name ? problem : undefined;
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (own) element.current?.closest("details")?.setAttribute("open", "");
  }, [own]);
  return (
    <div ref={element} class={own ? "field invalid" : "field"} data-field={name}>
      <label id={`${id}-label`} for={id}>
        {label}
      </label>
      {children({
        id,
        "aria-labelledby": `${id}-label`,
        "aria-describedby": own ? `${id}-problem` : `${id}-help`,
      })}
      <p class="help" id={`${id}-help`}>
        {help}
      </p>
      <ProblemText problem={own} id={`${id}-problem`} />
    </div>
  );
}

/** A problem that belongs to none of a form's fields. */
export function OtherProblem({ problem, fields }: { problem?: Problem; fields: string[] }) {
  return <ProblemText problem={fields.includes(problem?.field ?? "") ? undefined : problem} />;
}
