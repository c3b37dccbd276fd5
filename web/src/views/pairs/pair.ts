// What the views of all pair methods share.

import { jobLink } from "../../address";
import type { Query } from "../../api/client";
import type { Job, Row } from "../../api/types";
import { COOL, WARM } from "../../figures/colors";
import type { Key } from "../../figures/legend";
import { number } from "../../format";
import { foundNothing, stageNames } from "../../job/describe";

export interface Pair {
  gene_a: string;
  gene_b: string;
  symbol_a: string | null;
  symbol_b: string | null;
  /** Only SIG tests a direction. */
  direction?: Direction;
  r_early: number;
  r_late: number;
  score: number;
  q: number;
}

export type Direction = "gain" | "loss";

export function directionOf(pair: Pair): Direction {
  return pair.direction ?? (Math.abs(pair.r_late) > Math.abs(pair.r_early) ? "gain" : "loss");
}

export const DIRECTION_COLORS = { gain: WARM, loss: COOL };

export function directionKeys(job: Job, gain: Key["shape"], loss: Key["shape"]): Key[] {
  const late = stageNames(job)[1];
  return [
    { label: `gained in ${late}`, color: WARM, shape: gain },
    { label: `lost in ${late}`, color: COOL, shape: loss },
  ];
}

export function genesOf(pair: Pair) {
  return [
    { id: pair.gene_a, name: pair.symbol_a ?? pair.gene_a },
    { id: pair.gene_b, name: pair.symbol_b ?? pair.gene_b },
  ] as const;
}

export function isOneGene(pair: Pair): boolean {
  return pair.symbol_a !== null && pair.symbol_a === pair.symbol_b;
}

/** Two probes of one gene are told apart by their ids. */
export function distinctNames(pair: Pair): string[] {
  return genesOf(pair).map(({ id, name }) => (isOneGene(pair) ? `${name} (${id})` : name));
}

export function pairName(pair: Pair): string {
  return distinctNames(pair).join(" and ");
}

export function pairTip(pair: Pair): string {
  return `${pairName(pair)}\nr ${number(pair.r_early)} → ${number(pair.r_late)}, q = ${number(pair.q)}`;
}

export function pairLink(job: Job, pair: Row | Pair, query?: Query): string {
  return jobLink(job, "pairs", { ...query, a: pair.gene_a, b: pair.gene_b });
}

export function hubLink(job: Job, { gene }: Row): string {
  return jobLink(job, "network", { gene });
}

const CANDIDATES = 50;

/** The query for the best `limit` significant pairs; where there are none, for some candidates. */
export function bestPairs(job: Job, limit: number): Query {
  return foundNothing(job) ? { max_q: 1, limit: Math.min(limit, CANDIDATES) } : { limit };
}
