// A small study with planted truth, as the files that a user would upload.

export const STAGES = ["normal", "primary", "metastatic"];
export const PER_STAGE = 24;

/** Names that would do harm, or break a link, if the page took them for anything but text. */
export const SWITCH_ON = '<img src=x onerror="alert(1)">';
export const SWITCH_OFF = "=1+1";
export const PAIR = ["a/b&c=d#e", "100% 'ü'?"];

function normalDraws(seed) {
  const uniform = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  return () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
}

/** SWITCH_ON and SWITCH_OFF change at "primary"; PAIR is correlated in "metastatic" only. */
export function plantedStudy({ planted = true } = {}) {
  const normal = normalDraws(7);
  const labels = STAGES.flatMap((stage) => Array(PER_STAGE).fill(stage));
  const row = (value) => labels.map((stage, index) => value(stage, index));
  const shared = row(normal);
  const step = (sign) => row((stage) => (stage === "normal" ? -2 : 2) * sign + 0.5 * normal());
  const member = () =>
    row((stage, index) => (stage === "metastatic" ? shared[index] + 0.05 * normal() : normal()));
  const rows = [
    ...Array.from({ length: 150 }, (_, index) => [`noise${index}`, row(normal)]),
    ...(planted
      ? [
          [SWITCH_ON, step(1)],
          [SWITCH_OFF, step(-1)],
        ]
      : []),
    ...(planted ? PAIR.map((name) => [name, member()]) : []),
  ];
  return {
    name: "Planted",
    genes: rows.map(([name]) => name),
    samples: labels.map((_, index) => `s${index + 100}`),
    values: rows.map(([, values]) => values.map((value) => Number(value.toFixed(4)))),
    labels,
    stages: STAGES,
  };
}

export function textFile(name, rows) {
  const quoted = (cell) => `"${String(cell).replaceAll('"', '""')}"`;
  const text = rows.map((row) => `${row.map(quoted).join(",")}\n`).join("");
  return { name, mimeType: "text/csv", buffer: Buffer.from(text) };
}

export function studyFiles({ genes, samples, values, labels }) {
  const rows = genes.map((gene, index) => [gene, ...values[index]]);
  const sheet = samples.map((sample, index) => [sample, labels[index], `b${index % 2}`]);
  return {
    matrix: textFile("matrix.csv", [["gene", ...samples], ...rows]),
    sheet: textFile("sheet.csv", [["sample", "grade", "batch"], ...sheet]),
  };
}
