import { jobLink } from "../../address";
import { COOL, FAINT, INK, WARM } from "../../figures/colors";
import { count, counted, percent } from "../../format";
import { fdrOf, foundNothing, stageNames, summaryNumber } from "../../job/describe";
import { chanceExplains, Headline, NothingFound } from "../../job/Headline";
import type { MethodView, Result } from "../view";
import { GeneNull } from "./GeneNull";
import { hubLink, pairLink } from "./pair";
import { PairNetwork } from "./PairNetwork";
import { Pairs } from "./Pairs";
import { dagaProcedure, ecfProcedure, fisherProcedure, sigProcedure } from "./procedures";
import { Shifts } from "./Shifts";

function PairHeadline({ job, dataset }: Result) {
  const value = (name: string) => summaryNumber(job, name);
  const [early, late] = stageNames(job);
  const significant = value("significant");
  const what = job.method === "ecf" ? "regression lines" : "co-expression";
  if (foundNothing(job)) {
    return (
      <NothingFound
        job={job}
        finding={`No gene pair changes its ${what} from ${early} to ${late} at a false discovery rate of ${percent(fdrOf(job))}.`}
        advice={[
          dataset.stages.length > 2 &&
            "Merging neighbouring stages into the early or the late one.",
          "Testing fewer pairs: keep only the most variable genes (Top variable).",
        ]}
      />
    );
  }
  const directions =
    job.method === "sig"
      ? ` (${counted(value("kept_gain"), "gain")}, ${counted(value("kept_loss"), "loss", "losses")})`
      : "";
  return (
    <Headline
      finding={
        <>
          <strong>{counted(significant, "gene pair")}</strong>{" "}
          {significant === 1 ? "changes its" : "change their"} {what} from {early} to {late}.{" "}
          {chanceExplains(Math.min(fdrOf(job) * significant, value("expected_by_chance")))}
        </>
      }
    >
      Of {count(value("pairs_tested"))} pairs tested, {count(value("kept"))} were kept{directions},
      where shuffled labels give about {count(value("expected_by_chance"))}. The significant pairs
      are those with q ≤ {fdrOf(job)}.{" "}
      {job.summary?.truncated &&
        `Only the best ${count(Number(job.parameters.max_pairs))} are stored.`}
    </Headline>
  );
}

function Emblem() {
  const nodes = [
    [20, 48],
    [56, 12],
    [92, 44],
    [134, 14],
    [164, 50],
  ];
  const line = (...places: number[]) => places.map((place) => nodes[place]).join(" ");
  return (
    <svg viewBox="0 0 184 64" class="emblem" aria-hidden="true" fill="none" stroke-width="3">
      <polyline points={line(0, 1)} stroke={FAINT} />
      <polyline points={line(0, 2, 1)} stroke={COOL} stroke-dasharray="6 4" />
      <polyline points={line(2, 3, 4, 2)} stroke={WARM} />
      {nodes.map(([cx, cy]) => (
        <circle cx={cx} cy={cy} r="7" fill={INK} />
      ))}
    </svg>
  );
}

/** Fits any method whose table `pairs` has two genes, their correlations, a score and a q-value. */
const pairView = {
  Headline: PairHeadline,
  tabs: [
    { name: "pairs", title: "Pairs", View: Pairs },
    { name: "shifts", title: "Early against late", View: Shifts },
    { name: "network", title: "Network", View: PairNetwork },
  ],
  outcome: (job) => counted(summaryNumber(job, "significant"), "significant pair"),
  rowLinks: { pairs: (job, row) => pairLink(job, row), hubs: hubLink },
} satisfies MethodView;

export const sigView: MethodView = {
  ...pairView,
  tabs: [...pairView.tabs, { name: "null", title: "A gene's null", View: GeneNull }],
  procedure: sigProcedure,
  rowLinks: { ...pairView.rowLinks, nulls: (job, { gene }) => jobLink(job, "null", { gene }) },
  Emblem,
};

export const fisherView: MethodView = { ...pairView, procedure: fisherProcedure };
export const ecfView: MethodView = { ...pairView, procedure: ecfProcedure };
export const dagaView: MethodView = { ...pairView, procedure: dagaProcedure };
