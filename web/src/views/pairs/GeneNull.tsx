import * as Plot from "@observablehq/plot";
import { setQuery, useQuery } from "../../address";
import { withQuery } from "../../api/client";
import { both, useApi } from "../../api/hooks";
import type { Job } from "../../api/types";
import { Controls, Search } from "../../components/controls";
import { Loaded } from "../../components/Loaded";
import { FAINT, INK, MUTED } from "../../figures/colors";
import { flowed, heading, plot, stacked } from "../../figures/drawing";
import { gridOf } from "../../figures/export";
import { Figure } from "../../figures/Figure";
import { legend } from "../../figures/legend";
import { count, counted, geneName, number } from "../../format";
import { stageNames } from "../../job/describe";
import { useTable } from "../../job/results";
import type { Result } from "../view";
import { type Direction, DIRECTION_COLORS, type Pair } from "./pair";

interface Bin {
  from: number;
  to: number;
  observed: number;
  fitted: number;
}

interface Ratios {
  direction: Direction;
  bar: number;
  beyond_bar: number;
  outside: number;
  bins: Bin[];
}

interface NullData {
  gene: string;
  symbol: string | null;
  partners: number;
  mean: number;
  sd: number;
  step_variance: number;
  directions: Ratios[];
}

function drawRatios(width: number, ratios: Ratios, stages: string[]) {
  const { direction, bar, bins } = ratios;
  const [above, below] = direction === "gain" ? stages.toReversed() : stages;
  const middle = (bin: Bin) => (bin.from + bin.to) / 2;
  const most = Math.max(1, ...bins.flatMap((bin) => [bin.observed, bin.fitted]));
  const chart = plot({
    width,
    height: 320,
    marginTop: 6,
    x: { label: `z in ${above} / z in ${below}` },
    // The tails matter, and a few partners there would be invisible on a linear axis.
    y: {
      label: "Partners (logarithmic)",
      type: "symlog",
      domain: [0, most * 1.3],
      ticks: [0, 1, 10, 100, 1000, 10000, 100000].filter((tick) => tick <= most * 1.3),
      tickFormat: count,
    },
    marks: [
      Plot.frame({ stroke: FAINT }),
      Plot.rectY(bins, {
        x1: "from",
        x2: "to",
        y: "observed",
        fill: DIRECTION_COLORS[direction],
        fillOpacity: 0.45,
        title: (bin: Bin) => `${count(bin.observed)} observed, ${number(bin.fitted)} fitted`,
      }),
      Plot.line(bins, { x: middle, y: "fitted", stroke: INK, strokeWidth: 1.8 }),
      Plot.ruleX([-bar, bar], { stroke: MUTED, strokeWidth: 1.5, strokeDasharray: "5 3" }),
    ],
  });
  const remarks = [
    `${counted(ratios.beyond_bar, "partner")} beyond the bar`,
    ratios.outside > 0 && `${count(ratios.outside)} off the axis`,
  ];
  const title = direction === "gain" ? "Gain" : "Loss";
  return stacked(heading(width, title, remarks.filter(Boolean).join(", ")), chart);
}

function NullFigure({ data, job }: { data: NullData; job: Job }) {
  const stages = stageNames(job);
  const source =
    job.parameters.selection === "nominal"
      ? "that curve"
      : "shuffles of the labels, not from that curve";
  const draw = (width: number) =>
    stacked(
      legend(
        width,
        [
          { label: "fitted null", color: INK, shape: "line" },
          { label: "the gene's bar", color: MUTED, shape: "dashed" },
        ],
        geneName(data),
      ),
      flowed(
        data.directions.map((one) =>
          drawRatios(Math.floor(width / data.directions.length), one, stages),
        ),
      ),
    );
  return (
    <Figure
      title={`${geneName(data)} and its fitted null`}
      caption={`The histograms count the gene's ratios with all of its ${counted(data.partners, "partner")}; z is Fisher's transform of the correlation. The curve is what a random drift of z would give (mean ${number(data.mean)}, standard deviation ${number(data.sd)}, step variance ${number(data.step_variance)}). The bars come from ${source}. A pair is kept when its ratio lies beyond the bars of both of its genes.`}
      draw={draw}
      data={() =>
        gridOf(
          data.directions.flatMap(({ direction, bar, bins }) =>
            bins.map((bin) => ({ direction, bar, ...bin })),
          ),
        )
      }
    />
  );
}

export function GeneNull({ job }: Result) {
  const wanted = useQuery().gene;
  const best = useTable<Pair>(job, "pairs", { max_q: 1, limit: 1 });
  const any = useTable<{ gene: string }>(job, "nulls", { limit: 1 });
  const defaults = both(best, any);
  const gene = wanted ?? defaults.data?.[0].items[0]?.gene_a ?? defaults.data?.[1].items[0]?.gene;
  const loading = useApi<NullData>(
    gene === undefined ? null : withQuery(`jobs/${job.id}/figures/null`, { gene }),
  );
  return (
    <div class="stack">
      <Controls>
        <Search
          label="Gene (symbol or id)"
          value={wanted ?? ""}
          onChange={(text) => setQuery({ gene: text })}
        />
      </Controls>
      <Loaded from={both(defaults, loading)}>
        {([, data]) => <NullFigure data={data} job={job} />}
      </Loaded>
    </div>
  );
}
