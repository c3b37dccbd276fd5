import { bsmView } from "./bsm";
import { sigView } from "./pairs";
import type { MethodView } from "./view";

const views: Record<string, MethodView> = {
  bsm: bsmView,
  sig: sigView,
};

export function viewOf(method: { name: string }): MethodView {
  return views[method.name] ?? {};
}
