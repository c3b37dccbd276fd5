import { Setting } from "../components/controls";
import { count } from "../format";

/** Chooses how many rows a figure shows. The address holds it as `limit`. */
export function Best({ value, limits }: { value: string; limits: number[] }) {
  return (
    <Setting
      name="limit"
      label="Show"
      value={value}
      options={limits.map((limit) => [String(limit), `the best ${count(limit)}`])}
    />
  );
}
