import { createHash, randomUUID } from "node:crypto";
import { z } from "zod";
import { failure } from "../../provider/findings";
import { failedWith, topicName, type Iggy } from "../../provider/iggy";
import { DURABLE_OPTIONS } from "../../provider/registry";
import { sourceKey, type Source } from "../../provider/wire";
import { progressShape } from "./progress";

const entryShape = z.object({
  v: z.literal(1),
  /** The offset that its writer meant it for. Anywhere else it lost a race, and does not count. */
  at: z.number(),
  run: z.string(),
  /** For how long after this entry its writer's copies may still arrive. */
  holdMs: z.number(),
  /** The target holds no copy that `progress` lacks. */
  settled: z.boolean(),
  progress: progressShape,
  /** The keys of the two topics, which a long name has no room for. Earlier releases left them out. */
  between: z.tuple([z.string(), z.string()]).optional(),
});

export type Entry = z.infer<typeof entryShape>;

export interface Tail {
  /** The offset of the next entry. */
  readonly next: number;
  readonly entry?: Entry & { readonly writtenMicros: number };
}

const NAME_BYTES = 200;
const CAP = { bytes: 64 * 2 ** 20, segment: "4 MiB" };

export function ledgerTopic(stream: string, from: Source, to: Source): Source {
  const name = `${sourceKey(from)} to ${sourceKey(to)}`;
  const digest = createHash("sha256").update(name).digest("hex").slice(0, 16);
  return { stream, topic: name.length > NAME_BYTES ? `${name.slice(0, NAME_BYTES)} ${digest}` : name };
}

type Keys = [source: string, target: string];

/**
 * The keys of the two topics that a progress topic is about: from its name, or from its last entry where the name is cut.
 * `undefined` when that entry does not say.
 */
export async function replayOf(iggy: Iggy, topic: Source): Promise<Keys | undefined> {
  const [source = "", target = ""] = topic.topic.split(" to ");
  if (topic.topic.length <= NAME_BYTES) return [source, target];
  // Another replay's progress that cannot be read is no reason to stop this one.
  const tail = await new Ledger(iggy, topic).tail().catch((error: unknown) => {
    if (!failedWith(error, "deployment/forbidden") && !failedWith(error, "replay/bad-progress")) throw error;
  });
  return tail?.entry?.between;
}

/**
 * The progress of one replay, as a topic of its own. A consumer offset would do less, and would stop retention for as
 * long as it was forgotten. Iggy has no conditional append, so each entry names its offset to the same effect.
 */
export class Ledger {
  readonly run = randomUUID();

  constructor(
    private readonly iggy: Iggy,
    readonly topic: Source,
    private readonly between?: Keys,
  ) {}

  async create(): Promise<void> {
    if (await this.iggy.poll(this.topic, { partition: 0, from: "last", count: 1 })) return;
    await this.iggy.createStream(this.topic.stream);
    // Only the last entry matters. Iggy 0.8 takes no cap below its segment of 1 GiB.
    const maxBytes = (await this.iggy.server()).generation === "0.8" ? undefined : CAP.bytes;
    const options = { ...DURABLE_OPTIONS, segment_size: CAP.segment };
    const settings = { compression: "none", expiryMicros: undefined, maxBytes, options };
    await this.iggy.createTopic(this.topic, { ...settings, partitions: 1 });
  }

  async tail(): Promise<Tail> {
    for (let count = 2; ; count *= 8) {
      const page = await this.iggy.poll(this.topic, { partition: 0, from: "last", count });
      if (!page) {
        const message = `The ${topicName(this.topic)}, which keeps the progress, was deleted.`;
        throw failure("replay/bad-progress", "", message, "Run it again: it finds its place by reading the target.");
      }
      const next = (page.messages.at(-1)?.offset ?? -1) + 1;
      for (const { offset, payload, timestampMicros } of page.messages.reverse()) {
        const entry = this.read(payload);
        if (entry.at === offset) return { next, entry: { ...entry, writtenMicros: timestampMicros } };
      }
      if (page.messages.length < count) return { next };
    }
  }

  /** Appends an entry that counts only if nothing came after `tail`. Gives the new tail, which shows whether it did. */
  async append(tail: Tail, entry: Pick<Entry, "holdMs" | "settled" | "progress">): Promise<Tail> {
    const { run, between } = this;
    const payload = Buffer.from(JSON.stringify({ v: 1, at: tail.next, run, between, ...entry } satisfies Entry));
    await this.iggy.send(this.topic, { kind: "partition", id: 0 }, [{ payload }]);
    // A crash must not bring back an entry that says the target holds no more.
    if ((await this.iggy.server()).generation === "0.8") await this.iggy.flush(this.topic, 0);
    return this.tail();
  }

  private read(payload: Uint8Array): Entry {
    try {
      return entryShape.parse(JSON.parse(new TextDecoder().decode(payload)));
    } catch {
      const message = `The ${topicName(this.topic)} holds a record that is not this version's note of progress.`;
      const remedy = "Upgrade pulumi-laserdata, or delete that topic: a replay finds its place by reading the target.";
      throw failure("replay/bad-progress", "", message, remedy);
    }
  }
}
