import { bsmView } from "./bsm";
import { classifyView } from "./classify";
import { differentialView } from "./differential";
import { withJointTab } from "./joint";
import { overlapView } from "./overlap";
import { dagaView, ecfView, fisherView, sigView } from "./pairs";
import { progressionView } from "./progression";
import { enrichmentView } from "./sets/enrichment";
import { pathwaysView } from "./sets/pathways";
import { survivalView } from "./survival";
import type { MethodView } from "./view";

const views: Record<string, MethodView> = {
  bsm: withJointTab(bsmView),
  sig: withJointTab(sigView),
  differential: differentialView,
  overlap: overlapView,
  enrichment: enrichmentView,
  classify: classifyView,
  survival: survivalView,
  fisher: withJointTab(fisherView),
  ecf: withJointTab(ecfView),
  daga: withJointTab(dagaView),
  progression: progressionView,
  pathways: pathwaysView,
};

export function viewOf(method: { name: string }): MethodView {
  return views[method.name] ?? {};
}
