import { useEffect, useRef, useState } from "preact/hooks";
import { go, link } from "../address";
import { Problem, request } from "../api/client";
import { useAction } from "../api/hooks";
import type { Dataset } from "../api/types";
import { PageHeading } from "../components/layout";
import { FileExamples } from "../dataset/FileExamples";
import { Field, OtherProblem } from "../form/Field";
import { FileDrop } from "../form/FileDrop";
import { bytes, percent } from "../format";

const FILES = [
  {
    name: "matrix",
    label: "Expression matrix",
    help: "Genes in rows, samples in columns. TSV, CSV, Excel, GCT or a GEO file, gzipped or not.",
  },
  {
    name: "samples",
    label: "Sample sheet",
    help: "One row for each sample, with its name and its stage. Not needed where the matrix carries the labels, as GEO's files do.",
  },
  {
    name: "genes",
    label: "Gene symbols (optional)",
    help: "Where the rows are probes or ids: a table of each id and its symbol.",
  },
];

const OPTIONS = [
  { name: "sheet", label: "Worksheet", help: "Of an Excel file, if not the first.", type: "text" },
  {
    name: "encoding",
    label: "Text encoding",
    help: "If not UTF-8, such as windows-1252.",
    type: "text",
  },
  {
    name: "samples_in_rows",
    label: "Samples are in rows",
    help: "And genes in columns.",
    type: "checkbox",
  },
  {
    name: "header_is_stage",
    label: "Columns are headed by their stage",
    help: "And not by the sample's name.",
    type: "checkbox",
  },
];

const FIELDS = ["name", ...[...FILES, ...OPTIONS].map((field) => field.name)];

export function UploadPage() {
  const [files, setFiles] = useState<Record<string, File | undefined>>({});
  const [sent, setSent] = useState(0);
  const { busy, problem, start } = useAction();
  const control = useRef<AbortController | undefined>(undefined);
  useEffect(() => () => control.current?.abort(), []);

  async function upload(form: HTMLFormElement) {
    // A browser whose upload is cut off does not show the server's reason.
    const { limits } = await request<{ limits: { upload_bytes: number } }>("service-info");
    const size = Object.values(files).reduce((sum, file) => sum + (file?.size ?? 0), 0);
    if (size > limits.upload_bytes) {
      const detail = `The files have ${bytes(size)}, and this server takes ${bytes(limits.upload_bytes)}. Compress the matrix with gzip.`;
      throw new Problem(detail, 413, "matrix");
    }
    const body = new FormData();
    for (const [name, value] of new FormData(form)) if (value) body.set(name, value);
    for (const [name, file] of Object.entries(files)) if (file) body.set(name, file);
    control.current = new AbortController();
    setSent(0);
    const { id } = await request<Dataset>("datasets", {
      method: "POST",
      body,
      signal: control.current.signal,
      onProgress: setSent,
    });
    go(link(["datasets", id, "data"]));
  }

  return (
    <div class="stack">
      <PageHeading title="Upload a study" />
      <div class="with-aside">
        <form
          class="card stack"
          onSubmit={(event) => {
            const form = event.currentTarget;
            event.preventDefault();
            if (!busy) start(() => upload(form));
          }}
        >
          {FILES.map((field) => (
            <Field key={field.name} {...field} problem={problem}>
              {(labelling) => (
                <FileDrop
                  labelling={labelling}
                  file={files[field.name]}
                  onChange={(file) => setFiles((others) => ({ ...others, [field.name]: file }))}
                />
              )}
            </Field>
          ))}
          <Field name="name" label="Name (optional)" problem={problem}>
            {(labelling) => <input {...labelling} name="name" placeholder={files.matrix?.name} />}
          </Field>
          <details>
            <summary>Unusual files</summary>
            <div class="fields">
              {OPTIONS.map(({ type, ...field }) => (
                <Field key={field.name} {...field} problem={problem}>
                  {(labelling) =>
                    type === "checkbox" ? (
                      <input {...labelling} name={field.name} type="checkbox" value="true" />
                    ) : (
                      <input {...labelling} name={field.name} />
                    )
                  }
                </Field>
              ))}
            </div>
          </details>
          <OtherProblem problem={problem} fields={FIELDS} />
          <div class="row">
            <button class="primary" disabled={!files.matrix} aria-disabled={busy}>
              Upload
            </button>
            {busy ? (
              <>
                <progress aria-label="Upload" value={sent} />
                <span role="status">
                  {sent < 1 ? `${percent(sent)} sent` : "Reading the files…"}
                </span>
                <button type="button" class="quiet" onClick={() => control.current?.abort()}>
                  Cancel
                </button>
              </>
            ) : (
              <span class="muted">You put the stages in order afterwards.</span>
            )}
          </div>
        </form>
        <FileExamples />
      </div>
    </div>
  );
}
