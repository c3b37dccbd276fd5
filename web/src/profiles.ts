// A BSM profile as text: the state in each stage, such as "1.0.-1".

export const PROFILE = /^(-1|0|1)(\.(-1|0|1))+$/;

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
