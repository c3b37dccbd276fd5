// The shapes of the REST API's replies.

export interface List<Item> {
  items: Item[];
  total: number;
  limit: number;
  offset: number;
}

export type Cell = string | number | boolean | null;
export type Row = Record<string, Cell>;
export type Parameters = Record<string, unknown>;
export type Where = Record<string, string[]>;

export interface StageRule {
  name?: string;
  labels?: string[] | null;
  where?: Where | null;
}
/** A label, several merged labels, or a rule. */
export type StageRequest = string | string[] | StageRule;

export interface Stage {
  name: string;
  count: number;
}

export interface SheetColumn {
  name: string;
  level_count: number;
  levels: { value: string; count: number }[];
}

export interface Dataset {
  id: string;
  name: string;
  example: boolean;
  gene_count: number;
  sample_count: number;
  missing_count: number;
  sha256: string;
  created_at: string;
  notes: string[];
  stage_column: string | null;
  stages: (Stage & StageRule)[];
  columns: SheetColumn[];
  /** Absent in lists. */
  samples?: string[];
}

export interface Sample {
  name: string;
  stage: string | null;
  annotations: Record<string, string | null>;
}

export interface SampleSummary {
  name: string;
  minimum: number;
  q1: number;
  median: number;
  q3: number;
  maximum: number;
  missing_share: number;
  components: number[];
}

export interface Overview {
  genes_used: number;
  variance_explained: number[];
  samples: SampleSummary[];
}

export interface Job {
  id: string;
  dataset: string;
  method: string;
  status: "queued" | "running" | "succeeded" | "failed" | "cancelled";
  progress: { phase: string | null; fraction: number; eta_seconds: number | null };
  parameters: Parameters;
  stages: Stage[];
  summary: Row | null;
  notes: string[];
  error: string | null;
  version: string;
  created_at: string;
  started_at: string | null;
  finished_at: string | null;
}

export interface Plan {
  stages: Stage[];
  notes: string[];
  estimate: { seconds: number; memory_bytes: number };
}

export interface Column {
  name: string;
  type: "text" | "gene" | "symbol" | "profile" | "integer" | "number" | "boolean";
  help: string;
}

export interface Table {
  name: string;
  help: string;
  significant_only: boolean;
  columns: Column[];
}

export interface Parameter {
  name: string;
  type:
    | "integer"
    | "number"
    | "boolean"
    | "choice"
    | "text"
    | "names"
    | "column"
    | "columns"
    | "stages"
    | "where"
    | "job"
    | "jobs"
    | "gene_sets"
    | "lists";
  help: string;
  default?: unknown;
  minimum?: number | null;
  maximum?: number | null;
  choices?: string[] | null;
  required: boolean;
  basic: boolean;
  any_dataset: boolean;
}

export interface Method {
  name: string;
  title: string;
  help: string;
  citation: string | null;
  min_stages: number;
  max_stages: number;
  presets: Record<string, Parameters> | null;
  parameters: Parameter[];
  summary: Column[];
  tables: Table[];
}

export interface GeneSets {
  id: string;
  name: string;
  set_count: number;
  sha256: string;
}

export interface GeneValues {
  gene: string;
  symbol: string | null;
  values: (number | null)[];
}

/** Genes' values as a job tested them. The samples stand stage by stage. */
export interface TestedValues<Gene = GeneValues> {
  unit: string;
  stages: Stage[];
  samples: string[];
  genes: Gene[];
}
