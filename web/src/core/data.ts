// What a GET answers, kept fresh. However fast events come, one request is under way at a time, and a rest
// follows it that grows with the time it took.
import { useCallback, useEffect, useEffectEvent, useRef, useState } from "react";
import { api, ApiError, messageOf } from "./api";
import { useEvents, type ServerEvent } from "./events";

export interface Data<T> {
  data: T | undefined;
  error: ApiError | undefined;
  refresh: () => void;
}

interface DataOptions {
  /** The events after which it is fetched again, by type or by a test. "words" never counts. */
  on?: readonly string[] | ((event: ServerEvent) => boolean);
  /** Goes on showing the last answer while that of a new path is fetched, as a search should. */
  keep?: boolean;
}

const SHORTEST_REST_MS = 80;

function pace(work: () => Promise<void>) {
  let isBusy = false;
  let isWanted = false;
  const run = async () => {
    for (isBusy = true; isWanted;) {
      isWanted = false;
      const start = performance.now();
      await work();
      await new Promise((done) =>
        setTimeout(done, Math.max(SHORTEST_REST_MS, 3 * (performance.now() - start))),
      );
    }
    isBusy = false;
  };
  return () => {
    isWanted = true;
    if (!isBusy) void run();
  };
}

/** A null `path` fetches nothing. */
export function useData<T>(path: string | null, { on = [], keep = false }: DataOptions = {}): Data<T> {
  const [answer, setAnswer] = useState<{ path?: string; data?: T; error?: ApiError }>({});
  const fetcher = useRef<() => void>(undefined);
  useEffect(() => {
    if (path === null) return undefined;
    let isCurrent = true;
    fetcher.current = pace(async () => {
      try {
        const data = isCurrent ? await api.get<T>(path) : undefined;
        if (isCurrent) setAnswer({ path, data });
      } catch (thrown) {
        const error = thrown instanceof ApiError ? thrown : new ApiError(messageOf(thrown), 0);
        // What is on the screen stays there while the server is away.
        if (isCurrent)
          setAnswer((last) => ({
            path,
            error,
            data: last.path === path && !error.status ? last.data : undefined,
          }));
      }
    });
    fetcher.current();
    return () => void (isCurrent = false);
  }, [path]);
  const refresh = useCallback(() => fetcher.current?.(), []);
  useEvents((event) => {
    if (event.type === "words") return;
    if (event.type === "hello" || (typeof on === "function" ? on(event) : on.includes(event.type))) refresh();
  });
  const isOwn = answer.path === path;
  return { data: isOwn || keep ? answer.data : undefined, error: isOwn ? answer.error : undefined, refresh };
}

const CHECK_AFTER_MS = 250;

/** What `check` says, shortly after the `subject` stops changing. The last answer stands until then. */
export function useCheck<T>(subject: string | undefined, check: () => Promise<T>): T | undefined {
  const [answer, setAnswer] = useState<T>();
  const ask = useEffectEvent(check);
  useEffect(() => {
    if (subject === undefined) return undefined;
    let isCurrent = true;
    const take = (next?: T) => isCurrent && setAnswer(next);
    const timer = setTimeout(() => void ask().then(take, () => take()), CHECK_AFTER_MS);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [subject]);
  return subject === undefined ? undefined : answer;
}

/** The most that the API lists at once. */
const LONGEST_LIST = 1000;

/** How many to show, and how to double that. At `most` there is no way on. */
export function useLimit(first: number, most = LONGEST_LIST) {
  const [limit, setLimit] = useState(first);
  return [limit, limit < most ? () => setLimit(Math.min(2 * limit, most)) : undefined] as const;
}
