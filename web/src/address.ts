// The page's state lives in the address after "#", so that every view survives a reload.

import { createContext } from "preact";
import { useContext, useLayoutEffect, useState } from "preact/hooks";
import { type Query, withQuery } from "./api/client";

export interface Address {
  path: string[];
  query: Record<string, string>;
}

function readAddress(): Address {
  const { pathname, searchParams } = new URL(`page:${location.hash.slice(1)}`);
  return { path: pathname.split("/").filter(Boolean), query: Object.fromEntries(searchParams) };
}

export const AddressContext = createContext<Address>({ path: [], query: {} });

export function useBrowserAddress(): Address {
  const [address, setAddress] = useState(readAddress);
  useLayoutEffect(() => {
    const update = () => setAddress(readAddress());
    addEventListener("hashchange", update);
    return () => removeEventListener("hashchange", update);
  }, []);
  return address;
}

/** The present view's settings. */
export function useQuery(): Record<string, string | undefined> {
  return useContext(AddressContext).query;
}

export function link(path: string[], query?: Query): string {
  return withQuery(`#/${path.map(encodeURIComponent).join("/")}`, query);
}

export function jobLink(job: { id: string }, tab?: string, query?: Query): string {
  return link(tab ? ["jobs", job.id, tab] : ["jobs", job.id], query);
}

export function runLink(dataset: string, method: string, parameters?: object): string {
  return link(["datasets", dataset, "run", method], { parameters: JSON.stringify(parameters) });
}

export function go(address: string): void {
  location.hash = address;
}

/** Changes some of the present view's settings, without a step in the browser's history. */
export function setQuery(changes: Query): void {
  const { path, query } = readAddress();
  history.replaceState(null, "", link(path, { ...query, ...changes }));
  dispatchEvent(new HashChangeEvent("hashchange"));
}
