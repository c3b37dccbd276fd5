import type { Cell } from "../../api/types";
import { counted, properName } from "../../format";

export interface NamedList {
  list: string;
  label: string;
  size: number;
}

export interface Overlap {
  a: string;
  b: string;
  label_a: string;
  label_b: string;
  shared: number;
  expected: number;
  p: number;
  size_a: number;
  size_b: number;
  universe: number;
  unit: string;
}

/** A job's list is labelled with the API's name of its method or test. */
export function listName(label: string): string {
  return label.replace(/^\w+(?= \(job \d+\)$)/, properName);
}

/** "1 pair", "12 genes". A symbol is a gene to the reader. */
export function inUnit(size: number, unit: Cell | undefined): string {
  return counted(size, unit === "pairs" ? "pair" : "gene");
}

/** Those with p ≤ 0.05 after Bonferroni's correction. */
export function beyondChance(overlaps: Overlap[]): Overlap[] {
  return overlaps.filter(({ p }) => p * overlaps.length <= 0.05);
}
