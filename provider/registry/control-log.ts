import { setImmediate as nextTurn } from "node:timers/promises";
import { failure, type LaserDataError } from "../findings";
import { ifForbidden, topicName, type Iggy, type Message } from "../iggy";
import { controlCodec, Registry, type Envelope, type Outcome, type Source } from "../wire";
import { batching, once } from "./sharing";

// A record is a few hundred bytes or, with a schema in it, up to a megabyte. Each page is sized by the one before.
const FIRST_PAGE = 200;
const LARGEST_PAGE = 1000;
const PAGE_BYTES = 2_000_000;
/** With only one, the server would stand idle while each page is parsed. */
const PAGES_AHEAD = 2;

/** Where the fold stands in one partition. */
interface Cursor {
  readonly partition: number;
  /** The last record folded. */
  last?: Pick<Message, "id" | "offset">;
  /** Read and not yet folded, oldest last. */
  unread: Message[];
  /** The next pages, asked for while this one is folded. Each starts on the last offset of the one before. */
  ahead: { readonly offset: number; readonly count: number; readonly page: ReturnType<Iggy["poll"]> }[];
}

/** What has been folded is no longer how the log begins. */
class Rewritten extends Error {}

/** The registry of plain Iggy: a fold of the control topic that reads each record once. */
export class ControlLog {
  registry = new Registry();
  exists = false;
  /** The message that first registered each schema id. */
  owners = new Map<number, bigint>();
  /** The outcome of each message whose id is a key here, once it has been folded. */
  readonly watched = new Map<bigint, Outcome | undefined>();
  private cursors: Cursor[] = [];
  private createdAt: number | undefined;
  private newestMicros = 0;
  private mayReadDetails = true;

  /** Resolves when the fold holds everything that was appended before the call. */
  readonly catchUp: () => Promise<void> = batching<void, void>(() => this.foldOrRefold());
  readonly loaded = once(this.catchUp);

  constructor(
    private readonly iggy: Iggy,
    private readonly control: Source,
  ) {}

  private async foldOrRefold(): Promise<void> {
    try {
      await this.fold();
    } catch (error) {
      if (!(error instanceof Rewritten)) throw error;
      // Readers keep the old registry until the new one is whole.
      const log = new ControlLog(this.iggy, this.control);
      for (const id of this.watched.keys()) log.watched.set(id, undefined);
      await log.catchUp();
      const { registry, exists, owners, cursors, createdAt, newestMicros } = log;
      Object.assign(this, { registry, exists, owners, cursors, createdAt, newestMicros });
      for (const [id, outcome] of log.watched) if (this.watched.has(id)) this.watched.set(id, outcome);
    }
  }

  private async fold(): Promise<void> {
    const resumed = this.cursors.some(({ last }) => last);
    const { decode } = await controlCodec();
    await this.openPartitions();
    // Each partition is in order, so taking the oldest head each time merges them.
    for (let cursor = this.oldest(); cursor; cursor = this.oldest()) {
      const message = cursor.unread.pop() as Message;
      if (resumed && this.cursors.length > 1 && message.timestampMicros < this.newestMicros) throw new Rewritten();
      this.newestMicros = Math.max(this.newestMicros, message.timestampMicros);
      this.take(message, decode);
      cursor.last = { id: message.id, offset: message.offset };
      if (cursor.unread.length === 0 && cursor.ahead.length > 0) await this.fill(cursor);
    }
  }

  /** Without the right to read the topic's details, its partitions are found by polling until one is missing. */
  private async openPartitions(): Promise<void> {
    const details = this.mayReadDetails ? await this.iggy.topic(this.control).catch(ifForbidden(null)) : null;
    this.mayReadDetails = details !== null;
    const partitions = details === null ? this.cursors.length || Infinity : (details?.partitions ?? 0);
    const changed = details !== null && (details?.createdAt !== this.createdAt || partitions < this.cursors.length);
    if (changed && this.cursors.some(({ last }) => last)) throw new Rewritten();
    this.createdAt = details?.createdAt;
    this.cursors.splice(partitions);
    for (let partition = 0; partition < partitions; partition++) {
      const cursor = this.cursors[partition] ?? { partition, unread: [], ahead: [] };
      // What a failed fold had asked for is older than this call.
      cursor.ahead = [];
      if (!(await this.fill(cursor))) break;
      this.cursors[partition] = cursor;
    }
    this.exists = details === null ? this.cursors.length > 0 : details !== undefined;
  }

  /** Reads from the last folded record, not after it: finding another one there shows a purge or a new topic. */
  private async fill(cursor: Cursor): Promise<boolean> {
    const { partition, last } = cursor;
    const poll = (offset: number, count: number): ReturnType<Iggy["poll"]> =>
      this.iggy.poll(this.control, { partition, from: { offset }, count });
    const page = await (cursor.ahead.shift()?.page ?? poll(last?.offset ?? 0, FIRST_PAGE));
    const first = page?.messages[0];
    const agedOut = last && first && first.offset > last.offset;
    if (last && !agedOut && first?.id !== last.id) throw new Rewritten();
    const messages = page?.messages.slice(last && !agedOut ? 1 : 0) ?? [];
    let next = last ? last.offset + 1 : 0;
    for (const { offset } of messages) {
      if (offset !== next) throw this.gap(partition, next, offset);
      next++;
    }
    if (page && first === undefined && page.currentOffset > 0) throw this.gap(partition, next, page.currentOffset + 1);
    cursor.unread = messages.reverse();
    // After a page that is shorter than asked, the next starts in the wrong place.
    if (cursor.ahead[0]?.offset !== next - 1) cursor.ahead = [];
    if (messages.length > 0 && next <= (page?.currentOffset ?? 0)) {
      const average = messages.reduce((sum, { payload }) => sum + payload.length, 0) / messages.length;
      const count = Math.min(LARGEST_PAGE, 1 + Math.ceil(PAGE_BYTES / average));
      while (cursor.ahead.length < PAGES_AHEAD) {
        const before = cursor.ahead.at(-1);
        const offset = before ? before.offset + before.count - 1 : next - 1;
        if (offset >= (page?.currentOffset ?? 0)) break;
        const asked = poll(offset, count);
        asked.catch(() => {});
        cursor.ahead.push({ offset, count, page: asked });
      }
      // Lets the requests leave before the fold takes the thread.
      await nextTurn();
    }
    return page !== undefined;
  }

  private oldest(): Cursor | undefined {
    let oldest: Cursor | undefined;
    let least = Infinity;
    for (const cursor of this.cursors) {
      const micros = cursor.unread.at(-1)?.timestampMicros ?? Infinity;
      if (micros < least) [oldest, least] = [cursor, micros];
    }
    return oldest;
  }

  private take({ id, payload }: Message, decode: (bytes: Uint8Array) => Envelope): void {
    let envelope: Envelope;
    try {
      envelope = decode(payload);
    } catch {
      // Anyone may write here, and LaserData too passes over what it cannot read.
      return;
    }
    const { command, stream } = envelope;
    const outcome = this.registry.apply(envelope);
    const isNew = outcome.status === "applied" && outcome.before === undefined && stream === undefined;
    if (command.type === "RegisterSchema" && isNew) this.owners.set(command.schema.id, id);
    if (this.watched.has(id) && this.watched.get(id) === undefined) this.watched.set(id, outcome);
  }

  private gap(partition: number, from: number, until: number): LaserDataError {
    return failure(
      "control/gap",
      "",
      `Offsets ${from} to ${until - 1} of partition ${partition} of the control ${topicName(this.control)} are gone, so what is declared cannot be known.`,
      "Pin schemaId to the ids in use, set controlTopic to a new name, and run `pulumi up --refresh --run-program` for every stack.",
    );
  }
}
