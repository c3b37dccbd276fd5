import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { download, type Query, withQuery } from "../api/client";
import { useAction } from "../api/hooks";
import { ProblemText } from "./Loaded";

interface ActionProps {
  action: () => unknown;
  /** A question to put first. */
  confirm?: string;
  kind?: "primary" | "quiet" | "danger";
  label?: string;
  children: ComponentChildren;
}

/** A button for something that takes a while or may fail. */
export function ActionButton({ action, confirm: question, kind, label, children }: ActionProps) {
  const { busy, problem, start } = useAction();
  return (
    <>
      <button
        type="button"
        class={kind}
        aria-label={label}
        aria-disabled={busy}
        onClick={() => !busy && (!question || confirm(question)) && start(action)}
      >
        {children}
      </button>
      <ProblemText problem={problem} />
    </>
  );
}

/** A button for each file, by its text. */
export function Downloads({
  label,
  files,
}: {
  label: string;
  files: Record<string, () => unknown>;
}) {
  return (
    <div class="downloads screen-only" role="group" aria-label={label}>
      {Object.entries(files).map(([text, save]) => (
        <ActionButton key={text} kind="quiet" label={`Download ${text}`} action={save}>
          {text}
        </ActionButton>
      ))}
    </div>
  );
}

interface ExportsProps {
  path: string;
  query: Query;
  /** The file's name without its ending. */
  name: string;
  /** The values of `format=`, each with the button's text. */
  formats: Record<string, string>;
}

/** Files that the server makes. */
export function Exports({ path, query, name, formats }: ExportsProps) {
  const files = Object.entries(formats).map(([format, text]) => {
    const save = () => download(withQuery(path, { ...query, format }), `${name}.${format}`);
    return [text, save] as const;
  });
  return <Downloads label="Download" files={Object.fromEntries(files)} />;
}

/** Text to take elsewhere. Browsers offer no clipboard to a page on plain HTTP. */
export function Copyable({ text, code = false }: { text: string; code?: boolean }) {
  const [copied, setCopied] = useState<string>();
  return (
    <div class="copyable">
      {code ? <pre>{text}</pre> : <p>{text}</p>}
      {isSecureContext && (
        <span class="screen-only">
          <ActionButton
            action={() => navigator.clipboard.writeText(text).then(() => setCopied(text))}
          >
            {copied === text ? "Copied" : "Copy"}
          </ActionButton>
        </span>
      )}
    </div>
  );
}
