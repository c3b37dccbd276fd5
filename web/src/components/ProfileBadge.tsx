import type { Stage } from "../api/types";

export const STATE_NAMES: Record<number, string> = { 1: "on", 0: "uncertain", [-1]: "off" };

/** "1.0.-1" gives [1, 0, -1]. */
export function statesOf(profile: string): number[] {
  return profile.split(".").map(Number);
}

export function describeProfile(profile: string): string {
  return statesOf(profile)
    .map((state) => STATE_NAMES[state])
    .join(" → ");
}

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
