import { className } from "../bsm/states";

/** MSigDB's "HALLMARK_E2F_TARGETS" gives "E2F TARGETS": its prefix would take the room of the name. */
export function setLabel(name: string): string {
  return name
    .replace(/^(HALLMARK|KEGG|REACTOME|WP|BIOCARTA|GO(BP|CC|MF)?)_(?=.)/, "")
    .replaceAll("_", " ");
}

export const groupName = (group: string) =>
  group === "all" ? "the job's genes" : className(group);
