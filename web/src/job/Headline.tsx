import type { ComponentChildren } from "preact";
import type { Job } from "../api/types";
import { count } from "../format";

interface Props {
  /** The answer, in one sentence. */
  finding: ComponentChildren;
  /** Marks it as an answer of "no". */
  isEmpty?: boolean;
  children?: ComponentChildren;
}

export function Headline({ finding, isEmpty, children }: Props) {
  return (
    <div class={isEmpty ? "headline empty" : "headline"}>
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
  advice: (string | false)[];
}

/** An empty result, which is a normal one. */
export function NothingFound({ job, finding, advice, children }: NothingProps) {
  const [smallest] = job.stages.toSorted((a, b) => a.count - b.count);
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
        {advice.map((line) => line && <li key={line}>{line}</li>)}
      </ul>
    </div>
  );
}

/** An upper estimate of a number of false discoveries. */
export function aboutCount(expected: number): string {
  return expected < 1 ? "fewer than one" : `up to about ${count(Number(expected.toPrecision(2)))}`;
}

export function chanceExplains(expected: number): string {
  return `Chance would explain ${aboutCount(expected)}${expected < 1 ? "" : " of them"}.`;
}

export function mergingAdvice(job: Job): string | false {
  return job.stages.length > 2 && "Merging neighbouring stages, so that each has more samples.";
}
