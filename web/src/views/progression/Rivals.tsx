import { sum } from "d3-array";
import { useQuery } from "../../address";
import { useList } from "../../api/hooks";
import type { GeneSets, Job } from "../../api/types";
import { Controls, type Option, Setting } from "../../components/controls";
import { Loaded } from "../../components/Loaded";
import { ACCENT, GREY, INK } from "../../figures/colors";
import { Figure } from "../../figures/Figure";
import { count, counted, number } from "../../format";
import { analysisName } from "../../job/describe";
import { rivalLink } from "../../job/NextSteps";
import { isPairJob, jobOption } from "../../job/others";
import { useFigure } from "../../job/results";
import { findMethod, useMethods } from "../../methods";
import { SourceJob } from "../SourceJob";
import type { Result } from "../view";
import { ALL_ZERO, drawShapes, isSymmetric, PS_HELP, type Shape } from "./shapes";

interface Group {
  group: "own" | "rival" | "both" | "random";
  total: number;
  scores: number[];
}

const nameOf = (job: Job) => `${analysisName(job)} (job ${job.id})`;

function shapesOf(groups: Group[], own: Job, rival?: Job): Shape[] {
  const looks = [
    { group: "both", title: "Found by both", color: ACCENT },
    { group: "own", title: `Found by ${nameOf(own)}${rival ? " only" : ""}`, color: ACCENT },
    { group: "rival", title: `Found by ${rival && nameOf(rival)} only`, color: INK },
    { group: "random", title: "Drawn at random", color: GREY },
  ];
  return looks.flatMap((look) => {
    const { scores = [], total = 0 } = groups.find(({ group }) => group === look.group) ?? {};
    if (!total) return [];
    const part = scores.length < total ? `${count(scores.length)} of ` : "";
    const mean = sum(scores) / scores.length;
    const remark = `${part}${counted(total, "pair")}, mean ${number(mean)}`;
    return { ...look, remark, scores: scores.map((ps) => ({ ps, weight: 1 })) };
  });
}

interface Props {
  job: Job;
  /** The job that found the pairs. */
  own: Job;
  jobs: Job[];
  collections: GeneSets[];
}

function Comparison({ job, own, jobs, collections }: Props) {
  const query = useQuery();
  const methods = useMethods();
  const rivals = jobs.filter((one) => isPairJob(one) && one !== own);
  const rival =
    rivals.find(({ id }) => id === query.rival) ??
    rivals.find(({ method }) => method === "ecf") ??
    rivals[0];
  const sets = collections.find(({ id }) => id === query.sets);
  const loading = useFigure<{ groups: Group[] }>(job, "progression", {
    rival: rival?.id,
    gene_sets: sets?.id,
  });
  const controls = (
    <Controls>
      {rival ? (
        <Setting
          name="rival"
          label="Beside"
          value={rival.id}
          options={rivals.map((one) => jobOption(one))}
        />
      ) : (
        <a
          class="button"
          href={rivalLink(own, findMethod(methods, own.method), findMethod(methods, "ecf"))}
        >
          Run ECF, to compare with
        </a>
      )}
      <Setting
        name="sets"
        label="Pairs"
        value={sets?.id ?? ""}
        options={[
          ["", "all"],
          ...collections.map(({ id, name }): Option => [id, `that share a set of ${name}`]),
        ]}
      />
    </Controls>
  );
  return (
    <div class="stack">
      {controls}
      <Loaded from={loading}>
        {({ groups }) => {
          const shapes = shapesOf(groups, own, rival);
          if (!shapes.length) return <p class="placeholder">No pair shares a set.</p>;
          const which = job.parameters.top ? "best" : "significant";
          return (
            <Figure
              title={
                sets
                  ? `Progression scores within the sets of ${sets.name}`
                  : "Progression scores by method"
              }
              caption={`Each job's ${which} pairs${sets ? " whose genes share a set" : ""}; a group without pairs is not drawn. ${PS_HELP} All scores come from the test of ${nameOf(own)}, which chose its pairs by that test and so is favoured.`}
              draw={(width) => drawShapes(Math.min(width, 820), shapes, 0.05)}
              data={() => [
                ["group", "ps"],
                ...groups.flatMap(({ group, scores }) => scores.map((ps) => [group, ps])),
              ]}
            />
          );
        }}
      </Loaded>
    </div>
  );
}

export function Rivals({ job }: Result) {
  const collections = useList<GeneSets>("gene-sets");
  if (isSymmetric(job)) return ALL_ZERO;
  return (
    <SourceJob job={job}>
      {(own, jobs) => (
        <Loaded from={collections}>
          {({ items }) => <Comparison job={job} own={own} jobs={jobs} collections={items} />}
        </Loaded>
      )}
    </SourceJob>
  );
}
