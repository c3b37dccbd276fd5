// Edits of a list of stages. Each gives a new list.

import type { StageRequest, StageRule, Where } from "../api/types";

export function toRule(stage: StageRequest): StageRule {
  if (typeof stage === "string") return { labels: [stage] };
  if (Array.isArray(stage)) return { labels: stage };
  const { name = "", where } = stage;
  const labels = stage.labels ?? (where ? undefined : [name]);
  return { name: name === labels?.join("+") ? undefined : name, labels, where };
}

/** The shortest way to ask for the stage. */
export function toRequest(rule: StageRule): StageRequest {
  if (rule.name || rule.where || !rule.labels) return { ...rule, name: nameOf(rule) };
  return rule.labels.length === 1 ? rule.labels.join() : rule.labels;
}

/** The server takes labels whatever their case. */
export function takes(rule: StageRule, label: string): boolean {
  return rule.labels?.some((own) => own.toLowerCase() === label.toLowerCase()) ?? false;
}

export function nameOf(rule: StageRule): string {
  return rule.name ?? (rule.labels ?? Object.values(rule.where ?? {}).flat()).join("+");
}

export function describeWhere(where: Where): string {
  return Object.entries(where)
    .map(([column, values]) => `${column} is ${values.join(" or ")}`)
    .join(", and ");
}

/** Puts `rule`, which may be in the list already, before the stage at `index`. */
export function placed(rules: StageRule[], rule: StageRule, index: number): StageRule[] {
  const others = (part: StageRule[]) => part.filter((one) => one !== rule);
  return [...others(rules.slice(0, index)), rule, ...others(rules.slice(index))];
}

export function canMerge(a: StageRule, b: StageRule): boolean {
  return a !== b && !a.where && !b.where;
}

export function merged(rules: StageRule[], rule: StageRule, into: StageRule): StageRule[] {
  const labels = [...(into.labels ?? []), ...(rule.labels ?? [])];
  return rules.filter((one) => one !== rule).map((one) => (one === into ? { labels } : one));
}

export function split(rules: StageRule[], rule: StageRule): StageRule[] {
  const parts = rule.labels?.map((label) => ({ labels: [label], where: rule.where })) ?? [rule];
  return rules.flatMap((one) => (one === rule ? parts : [one]));
}
