import { DECIDING, ifForbidden, type Iggy, type StreamDetails, type TopicDetails } from "../iggy";
import { sourceKey, type Source } from "../wire";
import { FreshReads, listingForCrowds, once } from "./sharing";
import type { Deployment, Reader } from "./types";

type Streams = Pick<Reader, "stream" | "topic">;

/** A topic carries its options, and the server counts its messages. */
const TOPIC_WEIGHT = 2;

const index = <T extends StreamDetails>(items: T[]): Map<string, T> => new Map(items.map((item) => [item.name, item]));

/** The children of one parent: all from one list, or each by name where that is stale or may not be read. */
class Listed<T extends StreamDetails> {
  private readonly all: () => Promise<Map<string, T> | undefined>;
  private readonly byName = new Map<string, () => Promise<T | undefined>>();

  constructor(
    readAll: () => Promise<T[]>,
    private readonly readOne: (name: string, touched: boolean) => Promise<T | undefined>,
  ) {
    this.all = once(() => readAll().then(index, ifForbidden(undefined)));
  }

  async get(name: string): Promise<T | undefined> {
    const all = this.byName.has(name) ? undefined : await this.all();
    if (!all && !this.byName.has(name)) this.forget(name, false);
    const read = this.byName.get(name);
    return read ? read() : all?.get(name);
  }

  forget(name: string, touched = true): void {
    this.byName.set(
      name,
      once(() => this.readOne(name, touched)),
    );
  }
}

/** Streams and topics, read the two ways of a `Deployment`. */
export function streamReaders(
  iggy: () => Promise<Iggy>,
): { shared: Streams; fresh: Streams } & Pick<Deployment, "touched"> {
  const reads = new FreshReads();
  const crowds = new Map<string, (topic: string) => Promise<Map<string, TopicDetails> | undefined>>();
  function listedWith({ stream, topic }: Source): Promise<Map<string, TopicDetails> | undefined> {
    let size = 0;
    const list = async (names: readonly string[]): Promise<Map<string, TopicDetails>> => {
      const listing = await (await iggy()).topicsNamed(stream, names, DECIDING);
      size = listing.size;
      return index(listing.items);
    };
    const crowd = crowds.get(stream) ?? listingForCrowds(list, () => size * TOPIC_WEIGHT);
    crowds.set(stream, crowd);
    return crowd(topic);
  }
  const fresh: Streams = {
    stream: (name) => reads.get(`stream ${name}`, async () => (await iggy()).stream(name, DECIDING)),
    async topic(source) {
      const listed = await listedWith(source);
      if (listed) return listed.get(source.topic);
      return reads.get(`topic ${sourceKey(source)}`, async () => (await iggy()).topic(source, DECIDING));
    },
  };
  const streams = new Listed(
    async () => (await iggy()).streams(),
    async (name, touched) => (touched ? fresh.stream(name) : (await iggy()).stream(name)),
  );
  const topics = new Map<string, Listed<TopicDetails>>();
  const topicsOf = (stream: string): Listed<TopicDetails> => {
    const listed =
      topics.get(stream) ??
      new Listed(
        async () => (await iggy()).topics(stream),
        async (topic, touched) => (touched ? fresh : await iggy()).topic({ stream, topic }),
      );
    topics.set(stream, listed);
    return listed;
  };
  return {
    fresh,
    shared: {
      stream: (name) => streams.get(name),
      topic: (source) => topicsOf(source.stream).get(source.topic),
    },
    touched(stream, topic) {
      if (topic !== undefined) return topicsOf(stream).forget(topic);
      streams.forget(stream);
      topics.delete(stream);
    },
  };
}
