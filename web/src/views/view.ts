// What a method may add to the page. With none of it, a job shows its summary and its tables.

import type { FunctionComponent } from "preact";
import type { Dataset, Job, Method, Row } from "../api/types";

/** A job that has succeeded. */
export interface Result {
  job: Job;
  method: Method;
  dataset: Dataset;
}

export interface ViewTab {
  /** Its part of the address. */
  name: string;
  title: string;
  /** The report holds it too, with its default settings and without its .screen-only parts. */
  View: FunctionComponent<Result>;
}

export interface MethodView {
  /** The result in a plain sentence or two. See Headline and NothingFound. */
  Headline?: FunctionComponent<Result>;
  tabs?: ViewTab[];
  /** The result in a few words, for lists of jobs. */
  outcome?: (job: Job) => string;
  /** The method's own sentences of the methods paragraph. */
  procedure?: (job: Job) => string;
  /** What the next steps take from the job, where the headline could mislead. */
  handover?: (job: Job) => string;
  /** By table: the address of a row's plot. */
  rowLinks?: Record<string, (job: Job, row: Row) => string>;
  /** A small picture, which puts the method at the top of the start page. */
  Emblem?: FunctionComponent;
}
