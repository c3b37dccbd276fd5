// The tab "Genes" of the methods that test one gene at a time.

import type { ComponentChildren } from "preact";
import { jobLink, useQuery } from "../address";
import type { Query } from "../api/client";
import type { Job, Row } from "../api/types";
import { Loaded } from "../components/Loaded";
import { WithFigure } from "../components/WithFigure";
import { useTable } from "../job/results";
import { ResultTable, type TableProps } from "../job/ResultTable";

export function geneLink(job: Pick<Job, "id">, row: Row, query?: Query): string {
  return jobLink(job, "genes", { ...query, gene: row.gene });
}

interface Props<Gene> extends Omit<TableProps, "table"> {
  /** The order and filters whose first gene is plotted until the user picks one. */
  first?: Query;
  wideTable?: boolean;
  plot: (gene: Gene) => ComponentChildren;
}

/** The table of genes, beside the plot of one. */
export function GeneBrowser<Gene extends Row>({ first, wideTable, plot, ...table }: Props<Gene>) {
  const query = useQuery();
  const wanted = query.gene ? { gene: query.gene } : { ...first, limit: 1 };
  const found = useTable<Gene>(table.job, "genes", { ...wanted, max_q: 1 });
  // An id may be another row's symbol too.
  const row = found.data?.items.find(({ gene }) => gene === query.gene) ?? found.data?.items[0];
  const absent = <p class="placeholder">This job did not test {query.gene}.</p>;
  return (
    <WithFigure
      subject={query.gene ?? ""}
      wideTable={wideTable}
      figure={<Loaded from={found}>{() => (row ? plot(row) : absent)}</Loaded>}
    >
      <ResultTable
        {...table}
        table="genes"
        rowLink={(job, other) => geneLink(job, other, query)}
        isSelected={({ gene }) => gene === row?.gene}
      />
    </WithFigure>
  );
}
