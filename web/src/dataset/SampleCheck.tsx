import { useQuery } from "../address";
import { both, useApi } from "../api/hooks";
import type { Dataset, Overview, Sample } from "../api/types";
import { Controls, Setting } from "../components/controls";
import { Loaded } from "../components/Loaded";
import { stacked } from "../figures/drawing";
import { Figure } from "../figures/Figure";
import { counted } from "../format";
import { colorSamples } from "./sampleColors";
import { drawBoxes, drawComponents } from "./sampleDrawings";
import { useSamples } from "./WhatWasRead";

const AXES: [string, string][] = [
  ["0,1", "1 and 2"],
  ["0,2", "1 and 3"],
  ["1,2", "2 and 3"],
];

interface Props {
  dataset: Dataset;
  overview: Overview;
  samples: Sample[];
}

function Figures({ dataset, overview, samples }: Props) {
  const query = useQuery();
  const names = dataset.columns.map((column) => column.name);
  const column = query.color ?? (dataset.stages.length ? "" : (names[0] ?? ""));
  const axes = query.axes ?? "0,1";
  const { points, drawLegend } = colorSamples(dataset, overview, samples, column);
  const shares = overview.variance_explained;
  const group = column || "stage";
  return (
    <div class="stack">
      <Figure
        title="Principal components"
        controls={
          <Controls>
            <Setting
              name="color"
              label="Colour by"
              value={column}
              options={dataset.stages.length ? [["", "the stages in order"], ...names] : names}
            />
            {shares.length > 2 && (
              <Setting name="axes" label="Components" value={axes} options={AXES} />
            )}
          </Controls>
        }
        caption={`Each point is a sample, placed by ${counted(overview.genes_used, "gene")}. A point far from all others, or among another stage, may be a failed or mislabelled sample. If the points group by batch, a difference between stages may be one between batches.`}
        draw={(width) =>
          stacked(
            drawLegend(width),
            drawComponents(width, points, shares, axes.split(",").map(Number)),
          )
        }
        data={() => [
          ["sample", group, ...shares.map((_, index) => `component_${index + 1}`)],
          ...points.map((point) => [point.name, point.group, ...point.components]),
        ]}
      />
      <Figure
        title="Each sample's values"
        caption="A box spans the middle half of a sample's values, with its median; the line spans them all. The boxes should look alike."
        draw={(width) => stacked(drawLegend(width), drawBoxes(width, points))}
        data={() => {
          const measures = ["minimum", "q1", "median", "q3", "maximum", "missing_share"] as const;
          return [
            ["sample", group, ...measures],
            ...points.map((point) => [point.name, point.group, ...measures.map((m) => point[m])]),
          ];
        }}
      />
    </div>
  );
}

export function SampleCheck({ dataset }: { dataset: Dataset }) {
  const loading = both(useApi<Overview>(`datasets/${dataset.id}/overview`), useSamples(dataset));
  return (
    <Loaded from={loading}>
      {([overview, { items }]) => <Figures dataset={dataset} overview={overview} samples={items} />}
    </Loaded>
  );
}
