// Any list of pairs as a network.

import type { ComponentChildren } from "preact";
import { useContext, useMemo } from "preact/hooks";
import { go } from "../../address";
import type { Query } from "../../api/client";
import type { Job } from "../../api/types";
import { Exports } from "../../components/buttons";
import { INK } from "../../figures/colors";
import { gridOf } from "../../figures/export";
import { FilePrefix } from "../../figures/Figure";
import type { Key } from "../../figures/legend";
import type { Graph } from "../../figures/graphLayout";
import { Network } from "../../figures/Network";
import { fileName } from "../../files";
import { counted, sentences, shortened } from "../../format";
import * as pairs from "./pair";

export const NETWORK_LIMITS = [50, 150, 500, 1000];
const HUB_DEGREE = 5;
const MOST_LABELS = 180;
export const GENE_COLOR = "#98a3b0";

function graphOf(found: pairs.Pair[], colors?: Map<string, string>): Graph {
  const genes = new Map<string, { name: string; degree: number }>();
  for (const { id, name } of found.flatMap(pairs.genesOf)) {
    genes.set(id, { name, degree: (genes.get(id)?.degree ?? 0) + 1 });
  }
  const mark = (id: string) => Number(colors?.has(id) ?? false);
  const nodes = [...genes].sort(
    ([a, one], [b, other]) => mark(b) - mark(a) || other.degree - one.degree,
  );
  const isCrowded = nodes.length > MOST_LABELS;
  return {
    nodes: nodes.map(([id, { name, degree }], rank) => ({
      id,
      label: !isCrowded || ((degree > 1 || mark(id)) && rank < 60) ? shortened(name, 20) : "",
      tip: `${name}${name === id ? "" : ` (${id})`}\n${counted(degree, "pair")} here`,
      color: colors ? (colors.get(id) ?? GENE_COLOR) : degree >= HUB_DEGREE ? INK : GENE_COLOR,
      radius: Math.min(16, 2.5 + 2 * mark(id) + 1.8 * Math.sqrt(degree)),
    })),
    edges: found.map((pair) => ({
      source: pair.gene_a,
      target: pair.gene_b,
      tip: pairs.pairTip(pair),
      color: pairs.DIRECTION_COLORS[pairs.directionOf(pair)],
      dashed: pairs.directionOf(pair) === "loss",
    })),
  };
}

interface Props {
  /** The job that found the pairs. */
  job: Job;
  found: pairs.Pair[];
  title: string;
  caption: string;
  controls?: ComponentChildren;
  /** The network as files for other programs: the job to ask, and the filters that select it. */
  files?: { job: Job; query: Query };
  /** Colours by gene, in place of those for hubs. Keep the map the same object (useMemo). */
  coloring?: { colors: Map<string, string>; keys: Key[] };
}

export function PairGraph({ job, found, caption, coloring, controls, files, ...figure }: Props) {
  const colors = coloring?.colors;
  const graph = useMemo(() => graphOf(found, colors), [found, colors]);
  const name = fileName(useContext(FilePrefix), figure.title);
  const hubKey = { label: `hub: ${HUB_DEGREE} or more pairs here`, color: INK };
  const nodeKeys = (coloring?.keys ?? [hubKey]).filter(({ color }) =>
    graph.nodes.some((node) => node.color === color),
  );
  const twins = found.filter(pairs.isOneGene).length;
  const remarks = [
    caption,
    found.some(({ direction }) => !direction) &&
      "A pair is gained or lost as its correlation grew or shrank in size, whatever its sign.",
    twins > 0 && `${counted(twins, "pair joins", "pairs join")} two rows of one gene.`,
    "A gene's size shows its number of pairs.",
  ];
  return (
    <Network
      {...figure}
      controls={
        <div class="spread">
          {controls ?? <span />}
          {files && (
            <Exports
              path={`jobs/${files.job.id}/network`}
              query={files.query}
              name={name}
              formats={{ graphml: "GraphML", cyjs: "Cytoscape JSON" }}
            />
          )}
        </div>
      }
      graph={graph}
      keys={[...pairs.directionKeys(job, "line", "dashed"), ...nodeKeys]}
      caption={
        <>
          {sentences(remarks)}{" "}
          <span class="screen-only">
            Click a gene for its neighbourhood, or a line for its scatter plots. Drag genes to tidy
            the figure before you download it.
          </span>
        </>
      }
      data={() => gridOf(found)}
      onNode={(gene) => go(pairs.hubLink(job, { gene }))}
      onEdge={(index) => found[index] && go(pairs.pairLink(job, found[index]))}
    />
  );
}
