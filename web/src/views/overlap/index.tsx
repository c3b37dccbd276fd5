import { jobLink } from "../../address";
import type { Job } from "../../api/types";
import { Loaded } from "../../components/Loaded";
import { count, counted, number } from "../../format";
import { summaryNumber } from "../../job/describe";
import { Headline } from "../../job/Headline";
import { useWholeTable } from "../../job/results";
import type { MethodView, Result } from "../view";
import { beyondChance, inUnit, listName, type Overlap } from "./lists";
import { Shared } from "./Shared";
import { Intersections } from "./UpSet";

function Finding({ job, overlaps }: { job: Job; overlaps: Overlap[] }) {
  const best = overlaps.reduce((a, b) => (b.p < a.p ? b : a));
  const closest = (
    <>
      {listName(best.label_a)} and {listName(best.label_b)} share{" "}
      <strong>{inUnit(best.shared, best.unit)}</strong>, where random lists would share{" "}
      {number(best.expected)}.
    </>
  );
  const real = beyondChance(overlaps).length;
  if (!real) {
    return (
      <Headline isEmpty finding="No two lists share more than chance would explain.">
        {overlaps.length > 1 && "The closest two: "}
        {closest} Longer lists would add power: set Top.
      </Headline>
    );
  }
  const { unit } = job.summary ?? {};
  const inAll = summaryNumber(job, "in_all");
  if (overlaps.length === 1) {
    return (
      <Headline finding={closest}>
        They hold {count(best.size_a)} and {count(best.size_b)} of the{" "}
        {inUnit(best.universe, best.unit)} that both could have held.
      </Headline>
    );
  }
  return (
    <Headline
      finding={
        <>
          <strong>
            {real === overlaps.length ? "All" : `${real} of the`} {overlaps.length} pairs of lists
          </strong>{" "}
          {real === 1 ? "shares" : "share"} more than chance would explain.
        </>
      }
    >
      The closest two: {closest} Of {inUnit(summaryNumber(job, "in_any"), unit)} in some list,{" "}
      {inAll ? count(inAll) : "none"} {inAll > 1 ? "are" : "is"} in all.
    </Headline>
  );
}

function OverlapHeadline({ job }: Result) {
  return (
    <Loaded from={useWholeTable<Overlap>(job, "overlaps")}>
      {({ items }) => <Finding job={job} overlaps={items} />}
    </Loaded>
  );
}

function procedure({ parameters: { top, jobs } }: Job): string {
  const rows = typeof top === "number" ? counted(top, "best row") : "significant rows";
  const taken = jobs ? `Each job's list was its ${rows}. ` : "";
  return `${taken}The overlap of each two lists was tested with the upper tail of the hypergeometric distribution, over the genes or pairs that both could have held.`;
}

export const overlapView: MethodView = {
  Headline: OverlapHeadline,
  tabs: [
    { name: "shared", title: "Two by two", View: Shared },
    { name: "intersections", title: "Intersections", View: Intersections },
  ],
  outcome: (job) => `${inUnit(summaryNumber(job, "in_all"), job.summary?.unit)} in all lists`,
  procedure,
  rowLinks: {
    intersections: (job, { pattern }) =>
      jobLink(job, "intersections", { "members.pattern": pattern }),
  },
};
