import { useEffect } from "preact/hooks";
import { go, link } from "../address";
import { request } from "../api/client";
import type { Dataset } from "../api/types";
import { ActionButton } from "../components/buttons";
import { Card } from "../components/layout";
import { DatasetList } from "../dataset/DatasetList";
import { JobList } from "../job/JobList";
import { useMethods } from "../methods";
import { viewOf } from "../views/registry";

async function openExample() {
  const { id } = await request<Dataset>("datasets/example", { method: "POST" });
  go(link(["datasets", id]));
}

export function StartPage() {
  const methods = useMethods();
  const others = methods.filter((method) => !viewOf(method).Emblem);
  useEffect(() => {
    document.title = "oncostage";
  }, []);
  return (
    <div class="stack loose">
      <section class="hero">
        <div class="stack">
          <h1>What changes as a tumour progresses?</h1>
          <p>
            Bring an expression matrix and the stage of each sample. Leave with the genes, the pairs
            and the figures.
          </p>
          <div class="row">
            <a class="button primary" href="#/upload">
              Upload your data
            </a>
            <ActionButton action={openExample}>Open the example</ActionButton>
          </div>
        </div>
        {methods.map((method) => {
          const { Emblem } = viewOf(method);
          return (
            Emblem && (
              <div key={method.name} class="card stack tight">
                <Emblem />
                <h2>{method.title}</h2>
                <p class="help">{method.help}</p>
              </div>
            )
          );
        })}
      </section>
      {others.length > 0 && (
        <details>
          <summary>Further analyses</summary>
          <ul>
            {others.map((method) => (
              <li key={method.name}>
                <strong>{method.title}.</strong> {method.help}
              </li>
            ))}
          </ul>
        </details>
      )}
      <Card title="Data sets">
        <DatasetList />
      </Card>
      <Card title="Jobs">
        <JobList />
      </Card>
    </div>
  );
}
