import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";

interface Props {
  figure: ComponentChildren;
  /** What the figure shows. On a narrow screen, a change of it scrolls up to the figure. */
  subject?: string;
  /** Gives the table more than half of the width. */
  wideTable?: boolean;
  children: ComponentChildren;
}

/** A table beside the figure of its chosen row. A report holds the tables elsewhere. */
export function WithFigure({ figure, subject, wideTable, children }: Props) {
  const holder = useRef<HTMLDivElement>(null);
  const first = useRef(subject);
  useEffect(() => {
    if (subject !== first.current) holder.current?.scrollIntoView({ block: "nearest" });
  }, [subject]);
  return (
    <div class={wideTable ? "with-figure wide-table" : "with-figure"}>
      <div ref={holder}>{figure}</div>
      <div class="screen-only">{children}</div>
    </div>
  );
}
