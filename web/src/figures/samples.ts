import type { Stage } from "../api/types";

/** Each stage with the place of its first sample, where samples stand stage by stage. */
export function stageSpans(stages: Stage[]) {
  let next = 0;
  return stages.map((stage) => ({ ...stage, start: (next += stage.count) - stage.count }));
}

/** The name of each sample's stage. */
export function stageOfSamples(stages: Stage[]): string[] {
  return stages.flatMap(({ name, count }) => Array<string>(count).fill(name));
}
