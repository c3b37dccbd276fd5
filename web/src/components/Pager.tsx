import type { List } from "../api/types";
import { count } from "../format";

interface Props {
  list: List<unknown>;
  onChange: (offset: number) => void;
}

export function Pager({ list: { items, total, limit, offset }, onChange }: Props) {
  const last = Math.max(0, Math.ceil(total / limit) - 1) * limit;
  const button = (text: string, to: number) => (
    <button class="quiet" aria-disabled={to === offset} onClick={() => onChange(to)}>
      {text}
    </button>
  );
  if (total <= limit && offset === 0) return null;
  return (
    <div class="pager spread">
      <span class="muted" role="status">
        {items.length ? `${count(offset + 1)}–${count(offset + items.length)}` : "None"} of{" "}
        {count(total)}
      </span>

      <span class="screen-only">
        {button("First", 0)}
        {button("Previous", Math.max(0, offset - limit))}
        {button("Next", Math.min(last, offset + limit))}
        {button("Last", last)}
      </span>
    </div>
  );
}
