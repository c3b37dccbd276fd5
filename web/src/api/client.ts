// Every request of the page. Addresses are relative, so that it works under a proxy's sub-path.

import { saveFile } from "../files";
import { token } from "./token";
import type { List } from "./types";

/** A refusal by the server, or a failure to reach it (status 0). */
export class Problem extends Error {
  constructor(
    detail: string,
    readonly status = 0,
    readonly field?: string,
  ) {
    super(detail);
  }
}

export function asProblem(error: unknown): Problem {
  if (error instanceof Problem) return error;
  return new Problem(error instanceof Error ? error.message : String(error));
}

export type Query = Record<string, string | number | boolean | null | undefined>;

/** Leaves out what is empty. */
export function withQuery(path: string, query: Query = {}): string {
  const entries = Object.entries(query).filter(([, value]) => value != null && value !== "");
  const text = new URLSearchParams(entries.map(([name, value]) => [name, String(value)]));
  return entries.length ? `${path}?${text.toString()}` : path;
}

const LARGEST_PAGE = 10000;

interface RequestOptions {
  method?: "GET" | "POST" | "PUT" | "DELETE";
  /** A form is sent as multipart, anything else as JSON. */
  body?: object;
  signal?: AbortSignal;
  onProgress?: (fraction: number) => void;
}

const NO_ANSWER = "The server did not answer. Check that it is running, then try again.";
const BROKEN_UPLOAD =
  "The upload broke off. If a file has changed since you chose it, choose it again. Otherwise check that the server is running and takes files of this size.";

// XMLHttpRequest, because fetch cannot report an upload's progress.
function send(path: string, options: RequestOptions, bearer: string | null) {
  const { method = "GET", body, signal, onProgress } = options;
  return new Promise<XMLHttpRequest>((resolve, reject) => {
    const exchange = new XMLHttpRequest();
    exchange.open(method, `v1/${path}`);
    exchange.responseType = "blob";
    if (bearer) exchange.setRequestHeader("Authorization", `Bearer ${bearer}`);
    if (onProgress) exchange.upload.onprogress = (event) => onProgress(event.loaded / event.total);
    exchange.onload = () => resolve(exchange);
    exchange.onabort = () => reject(new Problem("Cancelled."));
    exchange.onerror = () =>
      reject(new Problem(body instanceof FormData ? BROKEN_UPLOAD : NO_ANSWER));
    signal?.addEventListener("abort", () => exchange.abort());
    if (!body || body instanceof FormData) return exchange.send(body);
    exchange.setRequestHeader("Content-Type", "application/json");
    exchange.send(JSON.stringify(body));
  });
}

async function problemOf({ status, statusText, response }: XMLHttpRequest): Promise<Problem> {
  const reply = response as Blob;
  // A proxy's refusals are not in the API's form.
  if (!reply.type.includes("json")) {
    return new Problem(`The server answered ${status} ${statusText}.`, status);
  }
  const { detail, field } = JSON.parse(await reply.text()) as { detail: string; field?: string };
  return new Problem(detail, status, field);
}

async function receive(path: string, options: RequestOptions = {}): Promise<Blob> {
  for (;;) {
    const bearer = token.current();
    const exchange = await send(path, options, bearer);
    if (exchange.status < 400) return exchange.response as Blob;
    if (exchange.status !== 401) throw await problemOf(exchange);
    await token.replace(bearer);
  }
}

/** `path` is what follows /v1/. */
export async function request<Reply>(path: string, options?: RequestOptions): Promise<Reply> {
  return JSON.parse((await (await receive(path, options)).text()) || "null") as Reply;
}

/** A list with all its items, however many pages they take. */
export async function requestWhole<Item>(
  path: string,
  options?: RequestOptions,
): Promise<List<Item>> {
  const page = (offset: number) =>
    request<List<Item>>(
      `${path}${path.includes("?") ? "&" : "?"}limit=${LARGEST_PAGE}&offset=${offset}`,
      options,
    );
  const first = await page(0);
  const rest = Array.from({ length: Math.ceil(first.total / LARGEST_PAGE) - 1 }, (_, index) =>
    page((index + 1) * LARGEST_PAGE),
  );
  return { ...first, items: [first, ...(await Promise.all(rest))].flatMap(({ items }) => items) };
}

/** A plain link could not carry the token. */
export async function download(path: string, name: string): Promise<void> {
  saveFile(name, await receive(path));
}
