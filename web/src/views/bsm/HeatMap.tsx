import { go, jobLink, useQuery } from "../../address";
import { both } from "../../api/hooks";
import { Controls, type Option, Setting } from "../../components/controls";
import { Card } from "../../components/layout";
import { Loaded } from "../../components/Loaded";
import { Figure } from "../../figures/Figure";
import { stageOfSamples } from "../../figures/samples";
import { bestOf, count } from "../../format";
import { useFigure } from "../../job/results";
import { describeProfile } from "../../profiles";
import type { Result } from "../view";
import { drawHeatMap, type HeatMapData } from "./heatMapDrawing";
import { useProfiles } from "./Profiles";
import { useSelection } from "./selection";
import { bandOf, byProfile, CLASS_CAUTION } from "./states";

const LIMITS: Option[] = [
  ["60", "the best 60, named"],
  ["250", "the best 250"],
  ["2500", "up to 2,500"],
];

export function HeatMap({ job }: Result) {
  const selection = useSelection(job);
  const { profile = "", limit = "2500" } = useQuery();
  const loading = useFigure<Omit<HeatMapData, "band">>(job, "heatmap", {
    limit,
    ...selection.query,
    profile,
  });
  const grouping = useProfiles(job, { ...selection.query, lines: 0 });
  const profiles = grouping.data?.profiles ?? [];
  const controls = (
    <Controls>
      {selection.control}
      <Setting
        name="profile"
        label="Profile"
        value={profile}
        options={[
          ["", "all"],
          ...profiles
            .toSorted(byProfile)
            .map((one): Option => [
              one.profile,
              `${describeProfile(one.profile)} (${count(one.count)})`,
            ]),
        ]}
      />
      <Setting name="limit" label="Show" value={limit} options={LIMITS} />
    </Controls>
  );
  return (
    <Loaded from={both(loading, grouping)}>
      {([data]) => {
        if (!data.genes.length) return <Card title="No gene has this profile">{controls}</Card>;
        const genes = data.genes.toSorted(byProfile);
        const total = selection.isEmpty ? genes.length : data.total;
        const part = bestOf(genes.length, total);
        const title = part + selection.describe(total) + (profile && `, profile ${profile}`);
        return (
          <Figure
            title="Heat map"
            controls={controls}
            caption={
              <>
                Each row is a gene and each column a sample. The strip on the left gives the gene's
                state in each stage: its profile. {CLASS_CAUTION}{" "}
                <span class="screen-only">Click a row to see that gene.</span>
              </>
            }
            draw={(width) =>
              drawHeatMap(width, { ...data, genes, band: bandOf(job) }, title, ({ gene }) =>
                go(jobLink(job, "genes", { by: selection.by, gene })),
              )
            }
            data={() => [
              ["gene", "symbol", "profile", "class", ...data.samples],
              ["stage", "", "", "", ...stageOfSamples(data.stages)],
              ...genes.map((one) => [one.gene, one.symbol, one.profile, one.class, ...one.values]),
            ]}
          />
        );
      }}
    </Loaded>
  );
}
