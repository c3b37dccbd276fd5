import { sum } from "d3-array";
import type { TargetedDragEvent } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { SheetColumn, StageRequest, StageRule } from "../api/types";
import { counted } from "../format";
import { LevelPicker } from "./LevelPicker";
import * as stages from "./stages";

interface Props {
  columns: SheetColumn[];
  stageColumn: string | null;
  value: StageRequest[];
  onChange: (value: StageRequest[]) => void;
}

type Zone = "before" | "into" | "after";

function zoneOf(event: TargetedDragEvent<HTMLElement>, mayMerge: boolean): Zone {
  const box = event.currentTarget.getBoundingClientRect();
  const depth = (event.clientY - box.top) / box.height;
  if (mayMerge && Math.abs(depth - 0.5) < 0.2) return "into";
  return depth < 0.5 ? "before" : "after";
}

/** Orders, merges and leaves out stages, by dragging or with buttons. It never proposes an order. */
export function StageEditor({ columns, stageColumn, value, onChange }: Props) {
  const rules = value.map(stages.toRule);
  const levels = columns.find((column) => column.name === stageColumn)?.levels ?? [];
  const unused = levels.filter(({ value }) => !rules.some((rule) => stages.takes(rule, value)));
  const root = useRef<HTMLDivElement>(null);
  /** A stage's place, or an unused label. */
  const dragged = useRef<number | string | undefined>(undefined);
  const [hover, setHover] = useState<{ index: number; zone: Zone }>();

  // An edit moves or removes the button that made it; the keyboard must not lose its place.
  const pressed = useRef<Element | null>(null);
  useLayoutEffect(() => {
    if (pressed.current && document.activeElement === document.body) {
      const fallback =
        root.current?.querySelector(".unused button") ??
        root.current?.querySelector("li:last-child button");
      ((pressed.current.isConnected ? pressed.current : fallback) as HTMLElement | null)?.focus();
    }
    pressed.current = null;
  });
  function change(next: StageRule[]) {
    pressed.current = root.current?.contains(document.activeElement)
      ? document.activeElement
      : null;
    onChange(next.map(stages.toRequest));
  }

  const draggable = (what: number | string) => ({
    draggable: true,
    onDragStart: () => (dragged.current = what),
    onDragEnd: () => {
      dragged.current = undefined;
      setHover(undefined);
    },
  });
  const draggedRule = (what = dragged.current) =>
    typeof what === "string" ? { labels: [what] } : rules[what ?? -1];
  const dropTarget = (drop: (rule: StageRule) => StageRule[]) => ({
    onDragOver: (event: Event) => event.preventDefault(),
    onDrop: (event: Event) => {
      event.preventDefault();
      const rule = draggedRule();
      setHover(undefined);
      if (rule) change(drop(rule));
    },
  });

  function stageRow(rule: StageRule, index: number) {
    const name = stages.nameOf(rule);
    const above = rules[index - 1];
    const size = sum(levels, ({ value, count }) => (stages.takes(rule, value) ? count : 0));
    const button = (text: string, label: string, next: StageRule[] | false | undefined) => (
      <button
        type="button"
        class="quiet"
        aria-label={`${label}: ${name}`}
        title={label}
        aria-disabled={!next}
        onClick={() => next && change(next)}
      >
        {text}
      </button>
    );
    return (
      <li
        key={name}
        class={hover?.index === index ? hover.zone : undefined}
        {...draggable(index)}
        {...dropTarget((other) =>
          hover?.zone === "into"
            ? stages.merged(rules, other, rule)
            : stages.placed(rules, other, hover?.zone === "before" ? index : index + 1),
        )}
        onDragOver={(event) => {
          event.preventDefault();
          setHover({ index, zone: zoneOf(event, stages.canMerge(draggedRule() ?? rule, rule)) });
        }}
      >
        <span class="stage-name">
          <strong>{name}</strong>{" "}
          <span class="muted">
            {rule.where ? stages.describeWhere(rule.where) : counted(size, "sample")}
          </span>
        </span>
        {button("↑", "Move earlier", above && stages.placed(rules, rule, index - 1))}
        {button("↓", "Move later", rules[index + 1] && stages.placed(rules, rule, index + 2))}
        {(rule.labels?.length ?? 0) > 1 && button("Split", "Split", stages.split(rules, rule))}
        {button(
          "Merge up",
          "Merge up",
          above && stages.canMerge(above, rule) && stages.merged(rules, rule, above),
        )}
        {button("Leave out", "Leave out", rules.toSpliced(index, 1))}
      </li>
    );
  }

  return (
    <div ref={root} class="stage-editor">
      {rules.length ? (
        <ol aria-label="Stages, from earliest to latest">{rules.map(stageRow)}</ol>
      ) : (
        <p class="placeholder" {...dropTarget((rule) => [rule])}>
          Click the labels below in order, from the earliest stage to the latest.
        </p>
      )}
      <div class="unused" {...dropTarget((rule) => rules.filter((one) => one !== rule))}>
        <span class="muted">{unused.length ? "Not chosen:" : "Every label is in a stage."}</span>
        {unused.map(({ value, count }) => (
          <button
            key={value}
            type="button"
            class="chip"
            aria-label={`Add ${value} (${counted(count, "sample")})`}
            onClick={() => change([...rules, { labels: [value] }])}
            {...draggable(value)}
          >
            + {value} <span class="muted">({count})</span>
          </button>
        ))}
      </div>
      {columns.length > 1 && (
        <details>
          <summary>Take a stage from another column</summary>
          <p class="help">
            Such as normal tissue, where the sheet gives it its patient's stage. It is put first,
            and a sample goes to the first stage that takes it.
          </p>
          <LevelPicker
            columns={columns.filter((column) => column.name !== stageColumn)}
            action="Add stage"
            onPick={(column, level) => change([{ where: { [column]: [level] } }, ...rules])}
          />
        </details>
      )}
    </div>
  );
}
