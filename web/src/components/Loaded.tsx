import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import type { Problem } from "../api/client";
import type { Loading } from "../api/hooks";
import { Message } from "./Message";

export function ProblemText({ problem, id }: { problem?: Problem; id?: string }) {
  return problem ? (
    <p class="problem" role="alert" id={id}>
      <Message text={problem.message} />
    </p>
  ) : null;
}

interface Props<Data> {
  from: Loading<Data>;
  children: (data: Data) => ComponentChildren;
}

/**
 * Shows a request's answer, or why there is none. While the next one loads, the last picture stays
 * as it was, so new labels never meet old data. A report waits until nothing is aria-busy.
 */
export function Loaded<Data>({ from, children }: Props<Data>) {
  const shown = useRef<ComponentChildren>(<p class="placeholder">Loading…</p>);
  if (!from.busy && from.problem) {
    shown.current = (
      <div class="stack">
        <ProblemText problem={from.problem} />
        {from.problem.status === 0 && <button onClick={from.reload}>Try again</button>}
      </div>
    );
  } else if (!from.busy) {
    shown.current = from.data === undefined ? null : children(from.data);
  }
  return (
    <div class="loaded" aria-busy={from.busy}>
      {shown.current}
    </div>
  );
}
