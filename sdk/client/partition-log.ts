import { setImmediate } from "node:timers/promises";
import pRetry from "p-retry";
import { failure, type LaserDataError } from "../../provider/findings";
import { failedWith, topicName, type Iggy, type Message, type Poll } from "../../provider/iggy";
import type { Source } from "../../provider/wire";

/** Offsets that retention has removed, both inclusive. */
export interface Gap {
  readonly firstOffset: number;
  readonly lastOffset: number;
}

/** Every bound is inclusive. */
export interface Range {
  readonly source: Source;
  readonly partition: number;
  readonly firstOffset: number;
  readonly firstMicros?: number;
  readonly lastMicros?: number;
  readonly signal?: AbortSignal;
}

// Iggy pages by count alone, so the count follows the size of the messages last seen.
const FIRST_PAGE = 8;
const LARGEST_PAGE = 1000;
const PAGE_BYTES = 1024 * 1024;

function pageAfter(messages: readonly Message[]): number {
  const largest = Math.max(1, ...messages.map(({ payload }) => payload.length));
  return Math.max(1, Math.min(LARGEST_PAGE, messages.length * 8, Math.floor(PAGE_BYTES / largest)));
}

export function rewritten(source: Source): LaserDataError {
  const message = `The ${topicName(source)} was purged or made again while it was being read.`;
  return failure("dump/rewritten", "", message, "Read it again from offset 0.");
}

/** A partition's messages and gaps in order, up to where the log ended at the first read. It holds two pages. */
export async function* partitionLog(iggy: Iggy, range: Range): AsyncGenerator<Message | Gap, void, void> {
  for await (const items of partitionPages(iggy, range)) for (const item of items) yield item;
}

/** The same a page at a time, for a reader that does too little with a message to pay for a promise. None is empty. */
export async function* partitionPages(iggy: Iggy, range: Range): AsyncGenerator<(Message | Gap)[], void, void> {
  const { source, partition, firstMicros = 0, lastMicros = Infinity, signal } = range;
  const poll = async (from: Poll["from"], count: number): Promise<{ messages: Message[]; currentOffset: number }> => {
    const page = await iggy.poll(source, { partition, from, count }, { signal, retry: false });
    if (page) return page;
    const message = `There is no partition ${partition} of the ${topicName(source)}.`;
    throw failure("dump/not-found", "", message, "Check the names. Partitions are numbered from 0.");
  };

  let next = range.firstOffset;
  // A partition that was just made answers "busy" for some milliseconds.
  const onFailedAttempt = (error: Error): void => {
    if (!failedWith(error, "deployment/unavailable")) throw error;
  };
  let page = await pRetry(() => poll({ offset: next }, FIRST_PAGE), { retries: 4, minTimeout: 20, onFailedAttempt });
  const end = page.currentOffset;
  // Iggy gives 0 as the last offset of an empty partition too.
  if (end === 0 && page.messages.length === 0) return;

  const [oldest] = page.messages;
  if (oldest && oldest.timestampMicros < firstMicros) {
    const [found] = (await poll({ timestampMicros: firstMicros }, 1)).messages;
    if (!found || found.offset > end) return;
    next = Math.max(found.offset, oldest.offset);
    page = await poll({ offset: next }, FIRST_PAGE);
  }

  while (next <= end) {
    if (page.currentOffset < end) throw rewritten(source);
    if (page.messages.length === 0) return yield [{ firstOffset: next, lastOffset: end }];
    // The server prepares the next page while this one is used. If that fails, it shows when the page is needed.
    const after = (page.messages.at(-1)?.offset ?? end) + 1;
    const following = after <= end ? poll({ offset: after }, pageAfter(page.messages)) : undefined;
    following?.catch(() => undefined);
    // A request leaves only when the event loop turns, and a quick consumer would never let it.
    await setImmediate();
    const items: (Message | Gap)[] = [];
    let ended = false;
    for (const message of page.messages) {
      if (message.offset > next) items.push({ firstOffset: next, lastOffset: Math.min(message.offset - 1, end) });
      ended = message.offset > end || message.timestampMicros > lastMicros;
      if (ended) break;
      if (message.timestampMicros >= firstMicros) items.push(message);
      next = message.offset + 1;
    }
    if (items.length > 0) yield items;
    if (ended || !following) return;
    page = await following;
  }
}
