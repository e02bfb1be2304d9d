import { ifForbidden, type Iggy, type Message } from "../../provider/iggy";
import type { Deployment } from "../../provider/registry";
import { controlCodec, Registry, type Envelope, type Outcome, type Source } from "../../provider/wire";
import { partitionPages, rewritten, type Gap } from "../../sdk/client/partition-log";

type Reading =
  | { readonly envelope: Envelope; readonly outcome: Outcome | { readonly status: "unknown" } }
  | { readonly envelope?: undefined; readonly outcome: { readonly status: "undecodable"; readonly reason: string } };

/** One record of the control topic, and what the registry's rules make of it. After a gap that is `unknown`. */
export type Entry = Reading & { readonly partition: number; readonly message: Message };

export interface Listener {
  entry(entry: Entry): Promise<void> | void;
  gap(gap: Gap, partition: number): Promise<void> | void;
}

interface Cursor {
  readonly partition: number;
  readonly pages: AsyncGenerator<(Message | Gap)[], void>;
  /** What is left of the page, oldest last. */
  unread: (Message | Gap)[];
  head?: Message;
}

/** The control topic, folded record by record. Partitions are merged by the time of the append. */
export class Replay {
  readonly registry = new Registry();
  /** As many as the last read found: none while the topic does not exist. */
  partitions = 0;
  /** By partition: the last offset passed, with its message's id unless it was in a gap. */
  private readonly passed = new Map<number, { readonly offset: number; readonly id?: bigint }>();
  private whole = true;
  private stamped = false;

  private constructor(
    private readonly iggy: Iggy,
    readonly control: Source,
    private readonly sealed: boolean,
    private readonly decode: (bytes: Uint8Array) => Envelope,
  ) {}

  static async of(deployment: Deployment): Promise<Replay> {
    const { control, dialect } = await deployment.describe();
    return new Replay(await deployment.iggy(), control, dialect === "index", (await controlCodec()).decode);
  }

  /** Reads on from the last call, also from one that failed, to the end of the log or to `lastMicros`. */
  async advance(listener: Listener, lastMicros?: number): Promise<void> {
    const partitions = await this.countPartitions();
    if ([...this.passed.keys()].some((partition) => partition >= partitions)) throw rewritten(this.control);
    this.partitions = partitions;
    const cursors: Cursor[] = [];
    for (let partition = 0; partition < partitions; partition++) {
      cursors.push(await this.open(partition, listener, lastMicros));
    }
    for (let cursor = oldest(cursors); cursor?.head; cursor = oldest(cursors)) {
      const { partition, head: message } = cursor;
      this.passed.set(partition, message);
      // Most records need no waiting, and a promise for each shows in a long log.
      const shown = listener.entry(this.fold(partition, message));
      if (shown) await shown;
      const following = cursor.unread.at(-1);
      if (following && "payload" in following) cursor.head = cursor.unread.pop() as Message;
      else await this.step(cursor, listener);
    }
  }

  /** Starts at the last record passed, not after it: finding another one there shows a purge. */
  private async open(partition: number, listener: Listener, lastMicros: number | undefined): Promise<Cursor> {
    const last = this.passed.get(partition);
    const range = { source: this.control, partition, firstOffset: last?.offset ?? 0, lastMicros };
    const cursor: Cursor = { partition, pages: partitionPages(this.iggy, range), unread: [] };
    if (last) {
      const again = await take(cursor);
      if (!again || ("id" in again && again.id !== last.id)) throw rewritten(this.control);
      if ("lastOffset" in again && again.lastOffset > last.offset) {
        await this.skip({ ...again, firstOffset: last.offset + 1 }, partition, listener);
      }
    }
    await this.step(cursor, listener);
    return cursor;
  }

  private async step(cursor: Cursor, listener: Listener): Promise<void> {
    const item = await take(cursor);
    if (item === undefined || "payload" in item) return void (cursor.head = item);
    await this.skip(item, cursor.partition, listener);
    await this.step(cursor, listener);
  }

  private async skip(gap: Gap, partition: number, listener: Listener): Promise<void> {
    this.whole = false;
    this.passed.set(partition, { offset: gap.lastOffset });
    await listener.gap(gap, partition);
  }

  private fold(partition: number, message: Message): Entry {
    let envelope: Envelope;
    try {
      envelope = this.decode(message.payload);
    } catch (error) {
      return { partition, message, outcome: { status: "undecodable", reason: (error as Error).message } };
    }
    // A plane that stamps its records takes no others; those before its first were applied by an older release.
    this.stamped ||= this.sealed && envelope.stamp !== undefined;
    if (envelope.command.type === "Foreign") return { partition, message, envelope, outcome: { status: "foreign" } };
    if (this.stamped && envelope.stamp === undefined) {
      return {
        partition,
        message,
        envelope,
        outcome: { status: "rejected", reason: "the control plane did not append this record" },
      };
    }
    return {
      partition,
      message,
      envelope,
      outcome: this.whole ? this.registry.apply(envelope) : { status: "unknown" },
    };
  }

  /** The right to poll does not include the right to read the topic's details. */
  private async countPartitions(): Promise<number> {
    const details = await this.iggy.topic(this.control).catch(ifForbidden(null));
    if (details !== null) return details?.partitions ?? 0;
    let partition = 0;
    while (await this.iggy.poll(this.control, { partition, from: "last", count: 1 })) partition++;
    return partition;
  }
}

async function take(cursor: Cursor): Promise<Message | Gap | undefined> {
  if (cursor.unread.length === 0) cursor.unread = (await cursor.pages.next()).value?.reverse() ?? [];
  return cursor.unread.pop();
}

function oldest(cursors: readonly Cursor[]): Cursor | undefined {
  const time = ({ head }: Cursor): number => head?.timestampMicros ?? Infinity;
  return cursors.length === 0 ? undefined : cursors.reduce((a, b) => (time(b) < time(a) ? b : a));
}
