import type { Stage } from "../api/types";
import { STATE_NAMES, statesOf } from "../profiles";

/** A profile as one box for each stage: high where it is on, low where it is off. */
export function ProfileBadge({ profile, stages }: { profile: string; stages: Stage[] }) {
  const names = statesOf(profile).map((state) => STATE_NAMES[state]);
  const tip = names.map((name, index) => `${stages[index]?.name}: ${name}`).join("\n");
  return (
    <span class="profile" data-tip={tip}>
      <span aria-hidden="true">
        {names.map((name) => (
          <i class={name} />
        ))}
      </span>
      {profile}
    </span>
  );
}
