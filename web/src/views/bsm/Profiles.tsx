import * as Plot from "@observablehq/plot";
import { sum } from "d3-array";
import { go, jobLink, useQuery } from "../../address";
import type { Query } from "../../api/client";
import type { Job, Stage } from "../../api/types";
import { Controls, Setting } from "../../components/controls";
import { Loaded } from "../../components/Loaded";
import { FAINT, INK, MUTED } from "../../figures/colors";
import { flowed, heading, plot, stacked } from "../../figures/drawing";
import { Figure } from "../../figures/Figure";
import { stageAxis } from "../../figures/strip";
import { count, counted, geneName } from "../../format";
import { useFigure } from "../../job/results";
import { describeProfile, STATE_NAMES, statesOf } from "../../profiles";
import type { Result } from "../view";
import { useSelection } from "./selection";
import * as bsm from "./states";

type Means = (number | null)[];

interface Profile extends bsm.Profiled {
  count: number;
  means: Means;
  genes: { gene: string; symbol: string | null; means: Means }[];
}

interface ProfileData {
  unit: string;
  stages: Stage[];
  profiles: Profile[];
}

const LINES = 25;
const FEW_PANELS = 12;
const MOST_PANELS = 100;
const MARGINS = { marginLeft: 64, marginRight: 8 };

export function useProfiles(job: Job, query: Query) {
  return useFigure<ProfileData>(job, "profiles", query);
}

function drawPanel(width: number, stages: Stage[], band: bsm.Band, profile: Profile) {
  const axis = stageAxis(stages, width - MARGINS.marginLeft - MARGINS.marginRight);
  const x = (_: unknown, index: number) => index;
  const y = (value: number | null) => value;
  const states = statesOf(profile.profile);
  const path = plot({
    width,
    height: 56,
    ...MARGINS,
    marginBottom: 10,
    x: { ...axis.scale, axis: null },
    y: {
      domain: [-1, 1],
      ticks: [-1, 0, 1],
      tickSize: 0,
      tickFormat: (s: number) => STATE_NAMES[s],
    },
    marks: [
      Plot.ruleY([-1, 0, 1], { stroke: FAINT, strokeOpacity: 0.5 }),
      Plot.line(states, { x, y, stroke: MUTED }),
      Plot.dot(states, { x, y, r: 5.5, fill: bsm.stateColor, stroke: "white" }),
    ],
  });
  const means = plot({
    width,
    height: 104 + axis.marginBottom,
    ...MARGINS,
    marginBottom: axis.marginBottom,
    x: axis.scale,
    y: { domain: [0, 1], ticks: [0, 0.5, 1], label: "Stage mean", labelOffset: 46 },
    marks: [
      Plot.frame({ stroke: FAINT }),
      ...bsm.bandMarks(band),
      ...profile.genes.map((gene) =>
        Plot.line(gene.means, {
          x,
          y,
          stroke: MUTED,
          strokeOpacity: 0.3,
          strokeWidth: 1,
          title: () => geneName(gene),
        }),
      ),
      Plot.line(profile.means, { x, y, stroke: INK, strokeWidth: 2.2 }),
    ],
  });
  const title = counted(profile.count, "gene");
  return stacked(
    heading(width, title, bsm.className(profile.class), MARGINS.marginLeft),
    path,
    means,
  );
}

export function Profiles({ job }: Result) {
  const selection = useSelection(job);
  const panels = Number(useQuery().panels ?? FEW_PANELS);
  const loading = useProfiles(job, { ...selection.query, lines: LINES });
  return (
    <Loaded from={loading}>
      {(data) => {
        const all = data.profiles.toSorted((a, b) => b.count - a.count);
        const shown = all.slice(0, panels).sort(bsm.byClass);
        const total = sum(all, (profile) => profile.count);
        const part =
          shown.length < all.length ? `; the ${count(shown.length)} largest are shown` : "";
        const remark = `They have ${counted(all.length, "profile")}${part}.`;
        function draw(width: number) {
          const across = Math.max(1, Math.floor(width / Math.max(240, 34 * data.stages.length)));
          const parts = shown.map((profile) => {
            const panel = drawPanel(
              Math.floor((width + 8) / across) - 8,
              data.stages,
              bsm.bandOf(job),
              profile,
            );
            const query = { by: selection.by, profile: profile.profile };
            panel.setAttribute("cursor", "pointer");
            panel.setAttribute("data-tip", describeProfile(profile.profile));
            for (const child of panel.children) {
              child.addEventListener("click", () => go(jobLink(job, "heatmap", query)));
            }
            return panel;
          });
          const title = heading(width, `${selection.describe(total)}.`, remark, 0);
          return flowed([title, ...parts], width, 8);
        }
        return (
          <Figure
            title="Profiles"
            controls={
              <Controls>
                {selection.control}
                <Setting
                  name="panels"
                  label="Show"
                  value={String(panels)}
                  options={[FEW_PANELS, 24, MOST_PANELS].map((n) => [
                    String(n),
                    `the ${n} largest`,
                  ])}
                />
              </Controls>
            }
            caption={`Each panel is one path through the stages. Under the path, a thin line is a gene's mean in each stage (for the best ${LINES} genes), the thick line is the mean of all the profile's genes, and the dashed line is the cut-off. ${bsm.CLASS_CAUTION}`}
            draw={draw}
            data={() => [
              ["profile", "class", "count", "gene", ...data.stages.map((stage) => stage.name)],
              ...shown.flatMap(({ genes, means, ...one }) =>
                [{ gene: "all", means }, ...genes].map((line) => [
                  one.profile,
                  one.class,
                  one.count,
                  line.gene,
                  ...line.means,
                ]),
              ),
            ]}
          />
        );
      }}
    </Loaded>
  );
}
