import { useEffect, useState } from "preact/hooks";

/** Shows the `data-tip` of whatever is under the pointer. */
export function Tooltip() {
  const [tip, setTip] = useState<{ text: string; x: number; y: number }>();
  useEffect(() => {
    function follow({ target, clientX, clientY }: PointerEvent) {
      const holder = target instanceof Element ? target.closest("[data-tip]") : null;
      const text = holder?.getAttribute("data-tip");
      setTip(text ? { text, x: clientX, y: clientY } : undefined);
    }
    const control = new AbortController();
    const { signal } = control;
    addEventListener("pointermove", follow, { signal });
    addEventListener("pointerdown", follow, { signal });
    for (const event of ["scroll", "hashchange", "keydown"]) {
      addEventListener(event, () => setTip(undefined), { signal });
    }
    return () => control.abort();
  }, []);
  if (!tip) return null;
  const side =
    tip.x > innerWidth * 0.7
      ? { right: `${innerWidth - tip.x + 12}px` }
      : { left: `${tip.x + 14}px` };
  return (
    <div class="tooltip" aria-hidden="true" style={{ top: `${tip.y + 12}px`, ...side }}>
      {tip.text}
    </div>
  );
}
