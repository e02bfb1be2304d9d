import { setImmediate as nextTurn } from "node:timers/promises";
import { ifForbidden } from "../iggy";

const FAILURE_MEMORY_MS = 1_000;
const SMALLEST_CROWD = 4;
/** About as many entries of a list as cost what one request costs. */
const ENTRIES_PER_REQUEST = 100;

/** Loads once. A failure is shared for a moment, so that a burst of callers does not each wait for it, then forgotten. */
export function once<T>(load: () => Promise<T>): () => Promise<T> {
  let result: Promise<T> | undefined;
  let expires = Infinity;
  return () => {
    if (result === undefined || performance.now() > expires) {
      expires = Infinity;
      result = load();
      result.catch(() => (expires = performance.now() + FAILURE_MEMORY_MS));
    }
    return result;
  };
}

/**
 * Gathers the calls that come while one run is under way into the next run, so every caller is answered by a run that
 * began after its call. A batch is closed early when its items' `weight` would pass 1.
 */
export function batching<I, R>(run: (items: I[]) => Promise<R>, weight?: (item: I) => number): (item: I) => Promise<R> {
  let open: { items: I[]; weight: number; result: Promise<R> } | undefined;
  let last: Promise<unknown> = Promise.resolve();
  return (item) => {
    const added = weight?.(item) ?? 0;
    if (open === undefined || open.weight + added > 1) {
      const items: I[] = [];
      const result = last
        .then(() => nextTurn())
        .then(() => {
          if (open?.items === items) open = undefined;
          return run(items);
        });
      open = { items, weight: 0, result };
      last = result.catch(() => {});
    }
    open.items.push(item);
    open.weight += added;
    return open.result;
  };
}

/** Concurrent reads of one key share a request, and each is answered by one that began after its call. */
export class FreshReads {
  private readonly reads = new Map<string, { callers: number; next: () => Promise<unknown> }>();

  async get<T>(key: string, read: () => Promise<T>): Promise<T> {
    const shared = this.reads.get(key) ?? { callers: 0, next: batching<void, unknown>(read) };
    this.reads.set(key, shared);
    shared.callers++;
    try {
      return (await shared.next()) as T;
    } finally {
      if (--shared.callers === 0) this.reads.delete(key);
    }
  }
}

/**
 * Answers the caller from a list that was read after its call, when so many different keys are asked for at once that
 * the list is cheaper than reading each. `list` is told the keys, so that it can pass over the other entries.
 * `undefined` leaves the caller to read its own key.
 */
export function listingForCrowds<K, T>(
  list: (keys: readonly K[]) => Promise<T>,
  entries: () => number,
  nameOf: (key: K) => unknown = (key) => key,
): (key: K) => Promise<T | undefined> {
  let allowed = true;
  return batching(async (keys: K[]) => {
    const crowd = new Set(keys.map(nameOf)).size;
    if (!allowed || crowd < Math.max(SMALLEST_CROWD, entries() / ENTRIES_PER_REQUEST)) return undefined;
    const listed = await list(keys).catch(ifForbidden(undefined));
    allowed = listed !== undefined;
    return listed;
  });
}
