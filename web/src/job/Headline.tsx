import type { ComponentChildren } from "preact";
import type { Job } from "../api/types";
import { count } from "../format";

interface Props {
  /** The answer, in one sentence. */
  finding: ComponentChildren;
  children?: ComponentChildren;
}

export function Headline({ finding, children }: Props) {
  return (
    <div class="headline">
      <p class="finding">{finding}</p>
      {children && <p>{children}</p>}
    </div>
  );
}

interface NothingProps {
  job: Job;
  finding: string;
  /** What is shown in place of findings, where that is not the best candidates. */
  children?: ComponentChildren;
  /** What else would add power, beside more samples. */
  advice: string[];
}

/** An empty result, which is a normal one. */
export function NothingFound({ job, finding, advice, children }: NothingProps) {
  const [smallest] = [...job.stages].sort((a, b) => a.count - b.count);
  return (
    <div class="headline empty">
      <p class="finding">{finding}</p>
      <p>
        {children ??
          "The best candidates are shown, marked as not significant: chance could explain them. That is no proof that nothing changes."}{" "}
        These would add power:
      </p>
      <ul>
        {smallest && (
          <li>
            More samples. The smallest stage, {smallest.name}, has {count(smallest.count)}.
          </li>
        )}
        {advice.map((line) => (
          <li key={line}>{line}</li>
        ))}
      </ul>
    </div>
  );
}

/** An upper estimate of a number of false discoveries. */
export function aboutCount(expected: number): string {
  return expected < 1 ? "fewer than one" : `up to about ${count(Number(expected.toPrecision(2)))}`;
}
