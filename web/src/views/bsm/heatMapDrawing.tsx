// Genes by samples. The cells are a picture, as a quarter of a million rectangles would stall both
// browsers and drawing programs; all else is shapes and text.

import type { GeneValues, TestedValues } from "../../api/types";
import { colorScale, MUTED, stageColors } from "../../figures/colors";
import {
  drawing,
  fitted,
  flowed,
  heading,
  stacked,
  textWidth,
  widest,
} from "../../figures/drawing";
import { legend, ramp } from "../../figures/legend";
import { stageSpans } from "../../figures/samples";
import { cell, count, geneName } from "../../format";
import { describeProfile, statesOf } from "../../profiles";
import { type Band, className, type Profiled, STATE_KEYS, stateColor } from "./states";

type HeatMapGene = GeneValues & Profiled;
export type HeatMapData = TestedValues<HeatMapGene> & { band: Band; total: number };

const SHADES = 100;
const MISSING = [150, 150, 150];
const NAMED_ROWS = 70;
const STATE_WIDTH = 15;
const STAGE_GAP = 4;

interface Block {
  start: number;
  count: number;
}

/** The cells of some samples, each enlarged to whole pixels so that no viewer blurs them. */
function picture(genes: HeatMapGene[], samples: Block, shades: number[][], size: number[]) {
  const [across = 1, down = 1] = size.map(Math.ceil);
  const cells = new ImageData(samples.count, genes.length);
  cells.data.fill(255);
  genes.forEach(({ values }, row) => {
    for (let column = 0; column < samples.count; column++) {
      const value = values[samples.start + column];
      const shade = value == null ? undefined : shades[Math.round(value * SHADES)];
      cells.data.set(shade ?? MISSING, 4 * (row * samples.count + column));
    }
  });
  const canvas = document.createElement("canvas");
  [canvas.width, canvas.height] = [cells.width * across, cells.height * down];
  const pen = canvas.getContext("2d", { willReadFrequently: true });
  if (!pen) return "";
  pen.putImageData(cells, 0, 0);
  pen.imageSmoothingEnabled = false;
  pen.drawImage(canvas, 0, 0, cells.width, cells.height, 0, 0, canvas.width, canvas.height);
  return canvas.toDataURL();
}

/** The runs of neighbouring genes that agree in `key`. */
function runs(genes: HeatMapGene[], key: keyof Profiled) {
  const found: (Block & { value: string })[] = [];
  genes.forEach((gene, start) => {
    const last = found.at(-1);
    if (last?.value === gene[key]) last.count++;
    else found.push({ value: gene[key], start, count: 1 });
  });
  return found;
}

export function drawHeatMap(
  width: number,
  data: HeatMapData,
  title: string,
  onGene: (gene: HeatMapGene) => void,
) {
  const { genes, stages, samples } = data;
  const isNamed = genes.length <= NAMED_ROWS;
  const rowHeight = isNamed ? 14 : Math.min(7, 540 / genes.length);
  const height = rowHeight * genes.length;
  const stageNameWidth = widest(
    stages.map((stage) => stage.name),
    110,
  );
  const top = Math.max(30, stageNameWidth + 10);
  const statesLeft = 108;
  const left = statesLeft + STATE_WIDTH * stages.length + 10;
  const nameWidth = isNamed ? widest(genes.map(geneName), 130) : 0;
  const cellWidth =
    (width - left - nameWidth - 8 - STAGE_GAP * (stages.length - 1)) / samples.length;
  const pivot = (data.band.low + data.band.high) / 2;
  const colorAt = colorScale({ type: "diverging", scheme: "BuRd", pivot, symmetric: false });
  const shades = Array.from({ length: SHADES + 1 }, (_, shade) =>
    (colorAt(shade / SHADES).match(/\d+/g) ?? []).map(Number),
  );
  const colors = stageColors(stages.length);

  function cellAt(event: MouseEvent, span: Block) {
    const box = (event.currentTarget as Element).getBoundingClientRect();
    const row = Math.floor(((event.clientY - box.top) / box.height) * genes.length);
    const column = Math.floor(((event.clientX - box.left) / box.width) * span.count);
    return { gene: genes[row], sample: span.start + column };
  }

  const blocks = stageSpans(stages).map((span, index) => {
    const blockWidth = span.count * cellWidth;
    const size = ` (${count(span.count)})`;
    const fits = textWidth(span.name + size) <= blockWidth;
    return (
      <g transform={`translate(${left + span.start * cellWidth + index * STAGE_GAP},0)`}>
        <text x={blockWidth / 2} y={-15} text-anchor="middle">
          {fits ? span.name + size : fitted(span.name, blockWidth)}
        </text>
        <rect y={-9} width={blockWidth} height={6} fill={colors[index]} />
        <image
          width={blockWidth}
          height={height}
          preserveAspectRatio="none"
          image-rendering={rowHeight >= 2 ? "pixelated" : undefined}
          href={picture(genes, span, shades, [cellWidth, rowHeight])}
          cursor="pointer"
          onPointerMove={(event) => {
            const { gene, sample } = cellAt(event, span);
            const tip = gene && [
              `${geneName(gene)}: ${describeProfile(gene.profile)}`,
              `${samples[sample]}: ${cell(gene.values[sample])}`,
            ];
            event.currentTarget.setAttribute("data-tip", tip?.join("\n") ?? "");
          }}
          onClick={(event) => {
            const { gene } = cellAt(event, span);
            if (gene) onGene(gene);
          }}
        />
      </g>
    );
  });

  const states = runs(genes, "profile").map((run) => (
    <g transform={`translate(${statesLeft},${run.start * rowHeight})`}>
      <title>{`${describeProfile(run.value)}\n${count(run.count)} shown`}</title>
      {statesOf(run.value).map((state, index) => (
        <rect
          x={index * STATE_WIDTH}
          width={STATE_WIDTH - 1}
          height={run.count * rowHeight}
          fill={stateColor(state)}
          shape-rendering="crispEdges"
        />
      ))}
    </g>
  ));

  const classes = runs(genes, "class").map((run) => {
    const [from, length] = [run.start * rowHeight, run.count * rowHeight];
    return (
      <g transform={`translate(${statesLeft - 6},${from})`}>
        {from > 0 && <line x1={6} x2={width - statesLeft} stroke="white" stroke-width={2} />}
        <line y1={Math.min(2, length / 4)} y2={length - Math.min(2, length / 4)} stroke={MUTED} />
        {length >= 10 && (
          <text x={-6} y={length / 2 + 4} text-anchor="end">
            {className(run.value)}
          </text>
        )}
      </g>
    );
  });

  const map = drawing(
    width,
    Math.ceil(top + height + 30),
    <g transform={`translate(0,${top})`}>
      {stages.map(({ name }, index) => (
        <text transform={`translate(${statesLeft + index * STATE_WIDTH + 11},-5) rotate(-90)`}>
          {fitted(name, stageNameWidth)}
        </text>
      ))}
      {states}
      {blocks}
      {classes}
      {isNamed &&
        genes.map((gene, row) => (
          <text x={width - nameWidth - 3} y={row * rowHeight + 11} font-size={11}>
            {fitted(geneName(gene), nameWidth)}
          </text>
        ))}
      <text x={(left + width - nameWidth) / 2} y={height + 17} text-anchor="middle">
        Samples, by stage
      </text>
    </g>,
  );
  const hasMissing = genes.some((gene) => gene.values.includes(null));
  const keys = [
    legend(width, STATE_KEYS, "Stage state", statesLeft),
    ramp(data.unit, colorAt, ["0", "1"]),
    legend(
      width,
      hasMissing ? [{ label: "missing", color: `rgb(${MISSING.join()})`, shape: "square" }] : [],
      "",
      0,
    ),
  ];
  return stacked(heading(width, title, "", statesLeft), map, flowed(keys, width, 12));
}
