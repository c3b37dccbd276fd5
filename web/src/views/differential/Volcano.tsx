import * as Plot from "@observablehq/plot";
import { max } from "d3-array";
import { go, useQuery } from "../../address";
import { requestWhole } from "../../api/client";
import type { Job } from "../../api/types";
import { Controls, Setting } from "../../components/controls";
import { Loaded } from "../../components/Loaded";
import { COOL, FAINT, GREY, MUTED, WARM } from "../../figures/colors";
import { onPick, plot, stacked, textWidth } from "../../figures/drawing";
import { gridOf } from "../../figures/export";
import { Figure } from "../../figures/Figure";
import { type Key, legend } from "../../figures/legend";
import { count, counted, geneName, number, sentences, shortened } from "../../format";
import { analysisName, fdrOf, stageNames } from "../../job/describe";
import { useFigure } from "../../job/results";
import { geneLink } from "../genes";
import type { Result } from "../view";
import type { TestedGene } from "./Genes";

const HEIGHTS = ["p", "statistic"] as const;

type DrawnGene = TestedGene & { statistic: number; change: number };

/** The counts are of all genes; `genes` leaves out those that a better one would hide. */
interface Reply {
  height: (typeof HEIGHTS)[number];
  at_lowest_p: number;
  lower: number;
  higher: number;
  not_significant: number;
  unjudged: number;
  genes: DrawnGene[];
}

interface Point {
  gene: DrawnGene;
  x: number;
  y: number;
  isSignificant: boolean;
}

const HEIGHT = 480;
const MOST_NAMES = 16;

function pointsOf({ genes, height }: Reply, fdr: number): Point[] {
  return genes.map((gene) => {
    const y = height === "statistic" ? Math.abs(gene.statistic) : -Math.log10(gene.p);
    return { gene, x: gene.change, y, isSignificant: gene.q <= fdr };
  });
}

type Place = (point: Point) => [x: number, y: number];

const nameOf = ({ gene }: Point) => shortened(geneName(gene), 16);

/** The best points whose names, set above them, touch no other name. */
function named(points: Point[], place: Place): Point[] {
  const chosen: Point[] = [];
  for (const point of points.slice(0, 5 * MOST_NAMES)) {
    const [x, y] = place(point);
    const touches = (other: Point) =>
      Math.abs(place(other)[1] - y) < 16 &&
      Math.abs(place(other)[0] - x) < (textWidth(nameOf(point)) + textWidth(nameOf(other))) / 2 + 4;
    if (chosen.length < MOST_NAMES && !chosen.some(touches)) chosen.push(point);
  }
  return chosen;
}

function drawVolcano(width: number, job: Job, reply: Reply) {
  const points = pointsOf(reply, fdrOf(job));
  const yLabel = reply.height === "p" ? "−log10 p" : `Size of the statistic (${analysisName(job)})`;
  const [first, last] = [stageNames(job)[0], stageNames(job).at(-1)];
  const reach = 1.12 * (max(points, ({ x }) => Math.abs(x)) || 1);
  const top = 1.08 * (max(points, ({ y }) => y) || 1);
  const place: Place = ({ x, y }) => [(x / reach / 2) * (width - 72), (y / top) * (HEIGHT - 48)];
  const significant = points.filter((point) => point.isSignificant);
  const drawn = points.toReversed();
  const chart = plot({
    width,
    height: HEIGHT,
    marginTop: 4,
    x: { label: `Mean in ${last} minus mean in ${first}`, domain: [-reach, reach], ticks: 8 },
    y: { label: yLabel, domain: [0, top], insetBottom: 4, ticks: 6 },
    marks: [
      Plot.frame({ stroke: FAINT }),
      Plot.ruleX([0], { stroke: FAINT }),
      Plot.dot(drawn, {
        x: "x",
        y: "y",
        r: reply.lower + reply.higher + reply.not_significant > 1000 ? 2.2 : 3.2,
        fill: ({ x, isSignificant }: Point) => (isSignificant ? (x > 0 ? WARM : COOL) : GREY),
        fillOpacity: 0.65,
        title: ({ gene, x }: Point) =>
          `${geneName(gene)}\nchange ${number(x)}, q = ${number(gene.q)}`,
        render: onPick(drawn, ({ gene }) => go(geneLink(job, gene))),
      }),
      Plot.text(named(significant.length ? significant : points.slice(0, 5), place), {
        x: "x",
        y: "y",
        text: nameOf,
        dy: -10,
        fontSize: 11,
        fill: significant.length ? "currentColor" : MUTED,
        stroke: "white",
        strokeWidth: 2.5,
        pointerEvents: "none",
      }),
    ],
  });
  const keys: Key[] = [
    { label: `lower in ${last} (${count(reply.lower)})`, color: COOL },
    { label: `higher in ${last} (${count(reply.higher)})`, color: WARM },
    { label: `not significant (${count(reply.not_significant)})`, color: GREY },
  ];
  return stacked(legend(width, significant.length ? keys : keys.slice(2)), chart);
}

function captionOf(job: Job, { height, at_lowest_p, unjudged }: Reply): string {
  return sentences([
    `Each point is a gene, in colour where q ≤ ${fdrOf(job)}.`,
    job.stages.length > 2 &&
      "The test uses all stages, so a gene that changes only in a middle one stands high near the centre.",
    height === "p" &&
      at_lowest_p > 2 &&
      `${counted(at_lowest_p, "gene")} share the lowest p-value; the statistic may tell them apart.`,
    unjudged > 0 && `Not drawn: ${counted(unjudged, "gene")} that the test cannot judge.`,
  ]);
}

export function Volcano({ job }: Result) {
  const asked = useQuery().height;
  const height = HEIGHTS.find((one) => one === asked);
  const allGenes = () => requestWhole<TestedGene>(`jobs/${job.id}/genes?max_q=1`);
  return (
    <Loaded from={useFigure<Reply>(job, "volcano", { height })}>
      {(reply) => (
        <Figure
          title="Volcano plot"
          controls={
            <Controls>
              <Setting
                name="height"
                label="Height"
                value={height ?? reply.height}
                options={[["p", "p-value"], "statistic"]}
              />
            </Controls>
          }
          caption={captionOf(job, reply)}
          draw={(width) => drawVolcano(Math.min(width, 860), job, reply)}
          data={async () => gridOf((await allGenes()).items)}
        />
      )}
    </Loaded>
  );
}
