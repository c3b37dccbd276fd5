import { link, useQuery } from "../address";
import { withQuery } from "../api/client";
import { useApi } from "../api/hooks";
import type { Dataset, List } from "../api/types";
import { Loaded } from "../components/Loaded";
import { PagedTable, type PlainColumn } from "../components/PlainTable";
import { count, time } from "../format";

const COLUMNS: PlainColumn<Dataset>[] = [
  { title: "Name", cell: ({ id, name }) => <a href={link(["datasets", id])}>{name}</a> },
  { title: "Genes", numeric: true, cell: (dataset) => count(dataset.gene_count) },
  { title: "Samples", numeric: true, cell: (dataset) => count(dataset.sample_count) },
  {
    title: "Stages",
    cell: ({ stages }) => stages.map((stage) => stage.name).join(" → ") || "not in order yet",
  },
  { title: "Uploaded", cell: (dataset) => time(dataset.created_at) },
];

export function DatasetList() {
  const datasets = useApi<List<Dataset>>(
    withQuery("datasets", { limit: 10, offset: useQuery().datasets }),
  );
  return (
    <Loaded from={datasets}>
      {(list) =>
        list.total ? (
          <PagedTable label="Data sets" columns={COLUMNS} list={list} setting="datasets" />
        ) : (
          <p class="placeholder">None yet. Upload a study, or open the example.</p>
        )
      }
    </Loaded>
  );
}
