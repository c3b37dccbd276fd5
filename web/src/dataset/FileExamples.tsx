import { Card } from "../components/layout";
import { PlainTable } from "../components/PlainTable";

function Example({ label, lines }: { label: string; lines: string[] }) {
  const [titles = [], ...rows] = lines.map((line) => line.split(" "));
  const columns = titles.map((title, index) => ({ title, cell: (row: string[]) => row[index] }));
  return (
    <div>
      <strong>{label}</strong>
      <PlainTable label={label} columns={columns} items={rows} />
    </div>
  );
}

export function FileExamples() {
  return (
    <Card title="What the files look like">
      <Example
        label="A matrix"
        lines={["gene S1 S2 S3", "AMACR 112 2840 3105", "GSTP1 4410 385 97", "… … … …"]}
      />
      <Example
        label="A sheet"
        lines={["sample stage batch", "S1 normal A", "S2 primary B", "S3 metastatic A"]}
      />
      <p class="help">
        Counts, TPM, intensities and logarithms all work. Samples are matched by name, so their
        order does not matter. The files go to this server and nowhere else.
      </p>
    </Card>
  );
}
