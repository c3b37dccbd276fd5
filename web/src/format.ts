// Numbers, times and names as people read them.

import type { Cell } from "./api/types";

export function count(value: number): string {
  return Math.round(value).toLocaleString("en-US");
}

/** "1 gene", "2,500 genes". */
export function counted(value: number, noun: string, plural = `${noun}s`): string {
  return `${count(value)} ${value === 1 ? noun : plural}`;
}

/** Three significant digits. */
export function number(value: number): string {
  const size = Math.abs(value);
  let text = value.toPrecision(3);
  if (Number.isInteger(value) || size >= 999.5) text = count(value);
  else if (size < 0.001) text = value.toExponential(1);
  return text.replaceAll("-", "−");
}

/** For an axis of large values: "2.5K". */
export function compact(value: number): string {
  return value
    .toLocaleString("en-US", { notation: "compact", maximumSignificantDigits: 6 })
    .replace("-", "−");
}

export function percent(share: number): string {
  return `${Number((share * 100).toPrecision(share < 0.1 ? 2 : 3))}%`;
}

export function cell(value: Cell | undefined): string {
  if (value == null) return "–";
  if (typeof value === "boolean") return value ? "yes" : "no";
  return typeof value === "number" ? number(value) : value;
}

export function duration(seconds: number): string {
  if (seconds < 1) return "under a second";
  if (seconds < 90) return counted(Math.round(seconds), "second");
  if (seconds < 90 * 60) return counted(Math.round(seconds / 60), "minute");
  return `${(seconds / 3600).toFixed(1)} hours`;
}

export function bytes(size: number): string {
  if (size >= 1e9) return `${(size / 1e9).toFixed(1)} GB`;
  return size >= 1e6 ? `${count(size / 1e6)} MB` : `${Math.ceil(size / 1e3)} kB`;
}

export function time(rfc3339: string): string {
  return new Date(rfc3339).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
}

const ACRONYMS = /\b(fdr|cpm|nf|sd|rs|ps|pes|tpr|tp|fp)\b|(?<= )[ab]$/g;

/** An API name as a label: "top_variable" gives "Top variable". Symbols such as q keep their case. */
export function label(name: string): string {
  const words = name
    .replaceAll("_", " ")
    .replace("logrank", "log-rank")
    .replace(ACRONYMS, (word) => word.toUpperCase());
  return /^([a-z]|mp|s0)( |$)/.test(words) ? words : words.charAt(0).toUpperCase() + words.slice(1);
}

const PROPER_NAMES = new Map([
  ...["BSM", "SIG", "ECF", "DAGA", "Fisher", "SAM", "COPA", "Wilcoxon", "Pearson", "Spearman"].map(
    (name) => [name.toLowerCase(), name] as const,
  ),
  ["t", "t-test"],
  ["f", "F-test"],
  ["log_cpm", "log CPM"],
]);

/** A method or a choice as it is written in a paper: "sam" gives "SAM". */
export function properName(name: string): string {
  return PROPER_NAMES.get(name) ?? name.replaceAll("_", " ");
}

/** Joins those that apply. */
export function sentences(parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join(" ");
}

/** "The best 150 of ", or nothing where all are shown. */
export function bestOf(shown: number, total: number): string {
  return shown < total ? `The best ${count(shown)} of ` : "";
}

export function geneName(gene: { gene: string; symbol: string | null }): string {
  return gene.symbol ?? gene.gene;
}

export function listed(items: string[]): string {
  return new Intl.ListFormat("en-GB").format(items);
}

export function shortened(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most - 1)}…` : text;
}
