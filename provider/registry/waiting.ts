import { setMaxListeners } from "node:events";
import { setTimeout as sleep, setImmediate as nextTurn } from "node:timers/promises";
import { LaserDataError } from "../findings";
import { failedWith } from "../iggy";
import { PENDING, type Effect } from "./effects";
import type { WaitLimit } from "./route";

const SHORTEST_PAUSE_MS = 4;
const LONGEST_PAUSE_MS = 1_000;
/** A pause is this part of the time waited so far, which bounds what polling adds to a slow plane. */
const PAUSE_SHARE = 1 / 6;
/** After this long a command is read for itself, in case the one before it will never show. */
const OWN_READ_AFTER_MS = 500;
const SHORTEST_OWN_PAUSE_MS = 50;
const LONGEST_OWN_PAUSE_MS = 5_000;
const LAST_READ_MS = 2_000;
const CHUNK_GROWTH = 8;

/** `pending` when time ran out, the run was cancelled, or reads failed for good; `error` is the last read's. */
export interface Verdict {
  readonly effect: Effect;
  readonly error?: LaserDataError;
}

interface Waiter {
  readonly read: () => Promise<Effect>;
  readonly since: number;
  readonly settle: (crash?: unknown) => void;
  verdict: Verdict;
  ownReadAt: number;
  /** A later command showed first, so this one says nothing about those behind it. */
  overtaken: boolean;
  wasRead?: true;
}

/** What a failed wait can tell the user. */
export function evidenceOf({ effect, error }: Verdict): string[] {
  const shows = effect.status === "pending" && effect.shows ? [`The last read showed ${effect.shows}.`] : [];
  return [...shows, ...(error ? [`Reading failed: ${error.findings[0]?.message}`] : [])];
}

/**
 * One wait for all commands. The plane applies them in order, so while the oldest does not show, the others are not
 * read: a slow plane costs one request a poll, however many commands are waiting. Where the last commands showed at
 * their first read, the next are all read at once, and so share one list.
 */
export class Waiting {
  private readonly waiters = new Set<Waiter>();
  private alarm = new AbortController();
  private running = false;
  private prompt = false;

  /** `unordered`: what is waited for may not be in the log at all, so it must hold nothing up. */
  until(read: () => Promise<Effect>, { signal, timeoutMs }: WaitLimit, order?: "unordered"): Promise<Verdict> {
    if (signal) setMaxListeners(0, signal);
    if (signal?.aborted) return Promise.resolve({ effect: PENDING });
    return new Promise((resolve, reject) => {
      const since = performance.now();
      const giveUp = (): void => waiter.settle();
      // One last read, so that a command that was held up behind another is not given up unread.
      let timer = setTimeout(() => {
        timer = setTimeout(giveUp, LAST_READ_MS);
        void this.check(waiter).then(giveUp);
      }, timeoutMs);
      const settle = (crash?: unknown): void => {
        clearTimeout(timer);
        signal?.removeEventListener("abort", giveUp);
        this.waiters.delete(waiter);
        if (this.waiters.size === 0) this.alarm.abort();
        if (crash instanceof Error) reject(crash);
        else resolve(waiter.verdict);
      };
      const overtaken = order === "unordered";
      const ownReadAt = overtaken ? since : since + OWN_READ_AFTER_MS;
      const waiter: Waiter = { read, since, settle, verdict: { effect: PENDING }, ownReadAt, overtaken };
      signal?.addEventListener("abort", giveUp);
      if (!this.head()) this.alarm.abort();
      this.waiters.add(waiter);
      if (!this.running) void this.run();
    });
  }

  close(): void {
    for (const waiter of this.waiters) waiter.settle();
  }

  private head(): Waiter | undefined {
    for (const waiter of this.waiters) if (!waiter.overtaken) return waiter;
    return undefined;
  }

  private async run(): Promise<void> {
    this.running = true;
    while (this.waiters.size > 0) {
      await nextTurn();
      this.alarm = new AbortController();
      if (await this.round()) continue;
      const now = performance.now();
      const waited = now - (this.head()?.since ?? 0);
      const untilOwnRead = Math.min(...Array.from(this.waiters, ({ ownReadAt }) => ownReadAt - now));
      const pause = Math.max(SHORTEST_PAUSE_MS, Math.min(waited * PAUSE_SHARE, untilOwnRead, LONGEST_PAUSE_MS));
      await sleep(pause, undefined, { signal: this.alarm.signal }).catch(() => {});
    }
    this.running = false;
  }

  /** True when everything that was read had been applied. */
  private async round(): Promise<boolean> {
    const all = [...this.waiters];
    const queue = all.filter(({ overtaken }) => !overtaken);
    const missed = new Set<Waiter>();
    const checkAll = (waiters: Waiter[]): Promise<unknown> =>
      Promise.all(waiters.map(async (waiter) => (await this.check(waiter)) || missed.add(waiter)));

    const unread = queue.every(({ wasRead }) => !wasRead);
    let size = this.prompt ? queue.length : 1;
    for (let from = 0; from < queue.length && missed.size === 0; from += size, size *= CHUNK_GROWTH) {
      await checkAll(queue.slice(from, from + size));
    }
    this.prompt = queue.length > 0 && unread && missed.size === 0;
    const now = performance.now();
    const due = all.filter((waiter) => waiter.ownReadAt <= now && this.waiters.has(waiter));
    for (const waiter of due)
      waiter.ownReadAt =
        now + Math.min(Math.max(SHORTEST_OWN_PAUSE_MS, (now - waiter.since) / 2), LONGEST_OWN_PAUSE_MS);
    await checkAll(due.filter((waiter) => !missed.has(waiter)));

    const newestShown = all.findLast(({ verdict }) => verdict.effect.status === "applied")?.since ?? 0;
    for (const waiter of due) waiter.overtaken ||= waiter.since < newestShown;
    return queue.length > 0 && missed.size === 0;
  }

  /** True when the waiter is done. */
  private async check(waiter: Waiter): Promise<boolean> {
    if (!this.waiters.has(waiter)) return true;
    waiter.wasRead = true;
    try {
      waiter.verdict = { effect: await waiter.read() };
      if (waiter.verdict.effect.status === "pending") return false;
      waiter.settle();
    } catch (error) {
      if (error instanceof LaserDataError) waiter.verdict = { effect: waiter.verdict.effect, error };
      const passing = (["deployment/unreachable", "deployment/unavailable", "deployment/not-managed"] as const).some(
        (code) => failedWith(error, code),
      );
      if (passing) return false;
      waiter.settle(error instanceof LaserDataError ? undefined : error);
    }
    return true;
  }
}
