// A small study with planted truth, as the files that a user would upload.

export const STAGES = ["normal", "primary", "metastatic"];
const PER_STAGE = 24;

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

const named = (name, length) => Array.from({ length }, (_, index) => `${name}${index}`);

export const MODULES = {
  noise: named("noise", 149),
  rising: named("rising", 10),
  falling: named("falling", 8),
  gained: named("gained", 6),
  lost: named("lost", 5),
};
export const ODD_SET = "<b>up</b> & more";

/**
 * A study of 40 samples a stage. The rising genes switch on in "primary" and the falling ones off in
 * "metastatic". The gained ones correlate in "metastatic" only, and the first of them rises too; the
 * lost ones correlate in "normal" only. The first noise gene is the log of the hazard.
 */
export function moduleStudy() {
  const { noise, rising, falling, gained, lost } = MODULES;
  const normal = normalDraws(11);
  const labels = STAGES.flatMap((stage) => Array(40).fill(stage));
  const samples = labels.map((_, index) => `s${index + 100}`);
  const shared = labels.map(normal);
  const level = (isOn) => (isOn ? 3 : -3);
  const member = (active) => (stage, index) =>
    stage === active ? shared[index] + 0.15 * normal() : normal();
  const kinds = [
    [noise, normal],
    [rising, (stage) => level(stage !== "normal") + 0.5 * normal()],
    [falling, (stage) => level(stage !== "metastatic") + 0.5 * normal()],
    [gained.slice(0, 1), (stage, i) => level(stage !== "normal") + member("metastatic")(stage, i)],
    [gained.slice(1), member("metastatic")],
    [lost, member("normal")],
  ];
  const row = (value) => labels.map((stage, index) => Number(value(stage, index).toFixed(4)));
  const values = new Map(kinds.flatMap(([genes, value]) => genes.map((one) => [one, row(value)])));
  const exponential = () => (normal() ** 2 + normal() ** 2) / 2;
  const months = values
    .get(noise[0])
    .map((risk) => Math.min(60, Math.ceil(30 * exponential() * Math.exp(-risk))));
  const sheet = samples.map((sample, index) => {
    const status = months[index] < 60 ? "Dead" : "Alive";
    return [sample, labels[index], `b${index % 2}`, months[index], status];
  });
  const gmt = (sets) => ({
    name: "sets.gmt",
    buffer: Object.entries(sets)
      .map(([name, genes]) => `${[name, "", ...genes].join("\t")}\n`)
      .join(""),
  });
  const unrelated = { first: noise.slice(0, 70), second: noise.slice(70) };
  return {
    values,
    months: new Map(samples.map((sample, index) => [sample, months[index]])),
    form: {
      matrix: textFile("matrix.csv", [
        ["gene", ...samples],
        ...[...values].map((one) => one.flat()),
      ]),
      samples: textFile("sheet.csv", [["sample", "stage", "batch", "months", "status"], ...sheet]),
      stages: STAGES.join(),
    },
    sets: gmt({
      [ODD_SET]: rising,
      HALLMARK_FALLING_GENES: falling,
      rewired: [...gained.slice(0, 4), ...lost],
      left: [gained[4], ...unrelated.first],
      right: [gained[5], ...unrelated.second],
    }),
    unrelatedSets: gmt(unrelated),
  };
}
