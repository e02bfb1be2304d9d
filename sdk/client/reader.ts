import { setTimeout as sleep } from "node:timers/promises";
import type { Iggy, Message } from "../../provider/iggy";
import type { Source } from "../../provider/wire";
import type { StreamDefinition } from "./definition";
import { noTopic, sourceText } from "./deployed";
import { counted, StreamError, type Report } from "./errors";
import { readToken, staleToken, tokenWriter, type Mark, type Marks } from "./token";
import { decodeValue } from "./values";

export interface ReadOptions {
  /** The token of the last record that was handled. Default: start at the oldest record kept. */
  readonly after?: string | null;
  /** Wait for new records. Default: end at the end of the log as it stood when reading began. */
  readonly follow?: boolean;
  /** Ends the iteration. */
  readonly signal?: AbortSignal;
}

export interface StreamRecord<Value> {
  readonly value: Value;
  /** Pass it as `after` to resume behind this record. It can be stored. */
  readonly token: string;
  /** When the server stored it. */
  readonly time: Date;
  /** How many records the budget dropped, unread, between the previous record (or `after`) and this one. */
  readonly missed: number;
}

export interface Reading<Value> {
  readonly iggy: Iggy;
  readonly source: Source;
  readonly definition: StreamDefinition<Value, unknown>;
  readonly report: Report;
}

const IDLE_MS = 200;
const PAGE = { first: 50, most: 1000, bytes: 4 * 2 ** 20 };

/** The records of a partition behind its mark, up to its end as the first poll finds it. */
async function* unread(
  { iggy, source }: Reading<unknown>,
  partition: number,
  start: Mark | undefined,
  signal: AbortSignal,
): AsyncGenerator<Message[]> {
  let [mark, count, end] = [start, PAGE.first, Infinity];
  do {
    // The marked record is read again, to see that it is still the same one.
    const page = await iggy.poll(
      source,
      { partition, from: mark ? { offset: mark.offset } : "first", count },
      { signal },
    );
    if (!page) throw noTopic(source, "It was deleted while it was being read: deploy it again.");
    const [first] = page.messages;
    const again = mark !== undefined && first?.offset === mark.offset;
    if (mark && (again ? first.timestampMicros !== mark.timestampMicros : page.currentOffset < mark.offset)) {
      throw staleToken(source, "was purged or recreated, or lost its latest records in a crash");
    }
    end = Math.min(end, page.currentOffset);
    const messages = page.messages.slice(again ? 1 : 0);
    if (messages.length === 0) return;
    yield messages.filter(({ offset }) => offset <= end);
    mark = messages.at(-1);
    const bytes = messages.reduce((sum, { payload }) => sum + payload.length, 1);
    count = Math.min(PAGE.most, 2 + Math.floor((PAGE.bytes * messages.length) / bytes));
  } while (mark && mark.offset < end);
}

function gap(source: Source, count: number, offset: number): StreamError {
  const message = `${sourceText(source)} dropped ${counted(count, "unread record")} before offset ${offset}, to keep within its budget or expiry.`;
  return new StreamError("client/gap", count, message, "Read more often, or raise capacityBytes.");
}

function unreadable(source: Source, offset: number, problem: string): StreamError {
  const message = `The record at offset ${offset} of ${sourceText(source)} is not of the stream's type: ${problem}.`;
  return new StreamError("client/unreadable", 1, message, "Widen the type, or stop the producer that sends it.");
}

export async function* readRecords<Value>(
  reading: Reading<Value>,
  { after, follow, signal }: ReadOptions & { readonly signal: AbortSignal },
): AsyncGenerator<StreamRecord<Value>, void> {
  const { iggy, source, definition, report } = reading;
  try {
    const topic = await iggy.topic(source);
    if (!topic) throw noTopic(source);
    const marks: Marks = after ? readToken(after, source, topic.createdAt) : new Map<number, Mark>();
    const tokenOf = tokenWriter(source, topic.createdAt);
    let missed = 0;
    for (let idle = true; ; idle = true) {
      for (let partition = 0; partition < topic.partitions; partition++) {
        for await (const page of unread(reading, partition, marks.get(partition), signal)) {
          idle = false;
          for (const { offset, timestampMicros, payload } of page) {
            signal.throwIfAborted();
            const dropped = offset - 1 - (marks.get(partition)?.offset ?? offset - 1);
            if (dropped > 0) report(gap(source, dropped, offset));
            missed += dropped;
            marks.set(partition, { offset, timestampMicros });
            const decoded = decodeValue(definition, payload);
            if ("problem" in decoded) {
              report(unreadable(source, offset, decoded.problem));
              continue;
            }
            yield { value: decoded.value, token: tokenOf(marks), time: new Date(timestampMicros / 1000), missed };
            missed = 0;
          }
        }
      }
      if (!follow) return;
      if (idle) await sleep(IDLE_MS, undefined, { signal });
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  }
}
