import { useCallback, useLayoutEffect, useState } from "preact/hooks";
import { asProblem, type Problem, type Query, request, requestWhole, withQuery } from "./client";
import type { List } from "./types";

export interface Loading<Data> {
  /** While a new request is under way, this is still the last one's answer. */
  data?: Data;
  problem?: Problem;
  busy: boolean;
  reload: () => void;
}

interface Options<Data> {
  /** Makes it a POST. */
  body?: object;
  /** Waits this many milliseconds first, so that typing sends one request. */
  delay?: number;
  /** For a list: loads all its pages. */
  whole?: boolean;
  /** Asks again for as long as this holds of the answer. */
  repeatWhile?: (data: Data) => boolean;
}

const REPEAT_MILLISECONDS = 500;

/** Loads `path`, again whenever it changes. A null path loads nothing. */
export function useApi<Data>(path: string | null, options: Options<Data> = {}): Loading<Data> {
  const { delay = 0, whole, repeatWhile } = options;
  const body = options.body && JSON.stringify(options.body);
  const key = path && path + (body ?? "");
  const [answer, setAnswer] = useState<{ key: string | null; data?: Data; problem?: Problem }>({
    key: null,
  });
  const [round, setRound] = useState(0);
  const reload = useCallback(() => setRound((count) => count + 1), []);

  useLayoutEffect(() => {
    if (path === null) return;
    const control = new AbortController();
    const { signal } = control;
    const post = body && { method: "POST" as const, body: JSON.parse(body) as object };
    const timer = setTimeout(() => {
      void (whole ? requestWhole : request<unknown>)(path, { signal, ...post })
        .then(
          (data) => ({ data: data as Data }),
          (error) => ({ problem: asProblem(error) }),
        )
        .then((result) => signal.aborted || setAnswer({ key, ...result }));
    }, delay);
    return () => {
      clearTimeout(timer);
      control.abort();
    };
  }, [path, body, key, delay, whole, round]);

  const repeats = answer.data !== undefined && repeatWhile?.(answer.data);
  useLayoutEffect(() => {
    if (!repeats) return;
    const timer = setTimeout(reload, REPEAT_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [repeats, answer, reload]);

  if (path === null) return { busy: false, reload };
  return { data: answer.data, problem: answer.problem, busy: answer.key !== key, reload };
}

/** All items of a list. */
export function useList<Item>(path: string | null, query?: Query): Loading<List<Item>> {
  return useApi(path && withQuery(path, query), { whole: true });
}

/** Two requests as one, which has its data once both have. */
export function both<A, B>(a: Loading<A>, b: Loading<B>): Loading<[A, B]> {
  return {
    data: a.data !== undefined && b.data !== undefined ? [a.data, b.data] : undefined,
    problem: a.problem ?? b.problem,
    busy: a.busy || b.busy,
    reload: () => [a, b].forEach((one) => one.reload()),
  };
}

/** Something that the user starts, with its failure kept for showing. */
export function useAction() {
  const [state, setState] = useState<{ busy: boolean; problem?: Problem }>({ busy: false });
  function start(action: () => unknown) {
    setState({ busy: true });
    Promise.resolve()
      .then(action)
      .then(
        () => setState({ busy: false }),
        (error) => setState({ busy: false, problem: asProblem(error) }),
      );
  }
  return { ...state, start, reset: () => setState({ busy: false }) };
}
