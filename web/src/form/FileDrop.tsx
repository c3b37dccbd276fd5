import { useState } from "preact/hooks";
import { bytes } from "../format";
import type { Labelling } from "./Field";

interface Props {
  labelling: Labelling;
  file?: File;
  onChange: (file: File | undefined) => void;
}

/** The file input lies invisibly over the whole box, so the browser does the dropping. */
export function FileDrop({ labelling, file, onChange }: Props) {
  const [hovered, setHovered] = useState(false);
  return (
    <div class={`drop ${hovered ? "hovered" : ""} ${file ? "filled" : ""}`}>
      <input
        {...labelling}
        type="file"
        onDragEnter={() => setHovered(true)}
        onDragLeave={() => setHovered(false)}
        onDrop={() => setHovered(false)}
        onChange={({ currentTarget }) => {
          onChange(currentTarget.files?.[0] ?? file);
          // Otherwise a file that was mended and chosen again would count as no change.
          currentTarget.value = "";
        }}
      />
      {file ? (
        <>
          <strong>{file.name}</strong>
          <span class="muted">{bytes(file.size)}</span>
          <button type="button" class="quiet" onClick={() => onChange(undefined)}>
            Remove
          </button>
        </>
      ) : (
        <span>
          Drop a file here, or <u>choose one</u>
        </span>
      )}
    </div>
  );
}
