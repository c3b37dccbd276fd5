import type { ComponentChildren } from "preact";
import type { Problem } from "../api/client";
import type { Loading } from "../api/hooks";

export function ProblemText({ problem, id }: { problem?: Problem; id?: string }) {
  return problem ? (
    <p class="problem" role="alert" id={id}>
      {problem.message}
    </p>
  ) : null;
}

interface Props<Data> {
  from: Loading<Data>;
  children: (data: Data) => ComponentChildren;
}

/** Shows a request's answer, or why there is none. A report waits until nothing is aria-busy. */
export function Loaded<Data>({ from, children }: Props<Data>) {
  return (
    <div class="loaded" aria-busy={from.busy}>
      {from.problem && !from.busy ? (
        <div class="stack">
          <ProblemText problem={from.problem} />
          {from.problem.status === 0 && <button onClick={from.reload}>Try again</button>}
        </div>
      ) : from.data !== undefined ? (
        children(from.data)
      ) : (
        from.busy && <p class="placeholder">Loading…</p>
      )}
    </div>
  );
}
