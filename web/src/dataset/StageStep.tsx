import { useState } from "preact/hooks";
import { go, link } from "../address";
import { request } from "../api/client";
import type { StageRequest } from "../api/types";
import { ActionButton } from "../components/buttons";
import { Select } from "../components/controls";
import { Card } from "../components/layout";
import { StageEditor } from "../form/StageEditor";
import { toRequest, toRule } from "../form/stages";
import { counted } from "../format";
import type { StepProps } from "./WhatWasRead";

export function StageStep({ dataset, reload }: StepProps) {
  const [column, setColumn] = useState(dataset.stage_column ?? "");
  const [stages, setStages] = useState<StageRequest[]>(dataset.stages.map(toRule).map(toRequest));
  async function save() {
    if (stages.length < 2) throw new Error("Put at least two stages in order first.");
    const body = { stage_column: column, stages };
    await request(`datasets/${dataset.id}/samples`, { method: "PUT", body });
    reload();
    go(link(["datasets", dataset.id, "check"]));
  }
  if (!dataset.columns.length) {
    return (
      <Card title="The samples have no labels yet">
        <a href={link(["datasets", dataset.id, "data"])}>Add a sample sheet</a>
      </Card>
    );
  }
  return (
    <div class="stack narrow">
      <Card
        title="Put the stages in order, from earliest to latest"
        help="The order decides whether a gene counts as switching on or off, so it is never guessed. Drag a stage to move it, or onto another to merge the two. A substage such as IIA that you do not choose counts under its stage, II."
      >
        <Select
          label="Column that holds the stages"
          value={column}
          options={[
            ...(column ? [] : [["", "Choose…"] as [string, string]]),
            ...dataset.columns.map(({ name, level_count }): [string, string] => [
              name,
              `${name} (${counted(level_count, "value")})`,
            ]),
          ]}
          onChange={(name) => {
            setColumn(name);
            setStages([]);
          }}
        />
        {column && (
          <StageEditor
            columns={dataset.columns}
            stageColumn={column}
            value={stages}
            onChange={setStages}
          />
        )}
      </Card>
      <ActionButton kind="primary" action={save}>
        Save and check the samples
      </ActionButton>
    </div>
  );
}
