import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { LaserDataError, type Code } from "../findings";
import { birthOf, isSameBirth, RESTAMP_MICROS } from "./birth";
import { overwrite } from "./named-objects";
import { streamPath, topicName, topicPath } from "./paths";
import { field, notFound, parsed, refusal, succeeded } from "./replies";
import type { HttpClient } from "./http-client";
import type { CallOptions, Iggy, RawRequest, StreamDetails, TopicDetails, TopicSettings } from "./types";

/** Iggy's "never" and "unlimited". Zero means the same on create, but on update it leaves the old value in force. */
const MAX = 2n ** 64n - 1n;
const PARTITIONS_PER_CALL = 1000;
/** The `Date` of a reply is in whole seconds. */
const CLOCK_ERROR_MICROS = 1_000_000;
const NAME_TAKEN = new Set<unknown>([1012, 2013]);

const limit = z
  .union([z.number(), z.bigint()])
  .transform((value) => (value === MAX ? undefined : Number(value) || undefined));
const streamJson = z.object({ id: z.number(), name: z.string(), created_at: z.number() });
const topicJson = streamJson.extend({
  partitions_count: z.number(),
  messages_count: z.number(),
  compression_algorithm: z.string(),
  message_expiry: limit,
  max_topic_size: limit,
  replication_factor: z.number().nullish(),
  options: z.record(z.string(), z.object({ value: z.string(), explicit: z.boolean() })).default({}),
});

function toStream(json: unknown): StreamDetails {
  const { id, name, created_at } = streamJson.parse(json);
  return { id, name, createdAt: created_at };
}

const topicNameJson = (json: unknown): string => streamJson.shape.name.parse(field(json, "name"));

function toTopic(json: unknown): TopicDetails {
  const topic = topicJson.parse(json);
  return {
    id: topic.id,
    name: topic.name,
    createdAt: topic.created_at,
    partitions: topic.partitions_count,
    messages: topic.messages_count,
    compression: topic.compression_algorithm,
    expiryMicros: topic.message_expiry,
    maxBytes: topic.max_topic_size,
    options: topic.options,
    replicationFactor: topic.replication_factor ?? undefined,
  };
}

const settingsJson = ({ compression, expiryMicros, maxBytes }: TopicSettings): object => ({
  compression_algorithm: compression,
  message_expiry: expiryMicros || MAX,
  max_topic_size: maxBytes || MAX,
});

export const failedWith = (error: unknown, code: Code): error is LaserDataError =>
  error instanceof LaserDataError && error.has(code);

const ifFailedWith =
  (code: Code) =>
  <T>(fallback: T) =>
  (error: unknown): T => {
    if (failedWith(error, code)) return fallback;
    throw error;
  };

/** For a `catch`: a read that the credentials may not make gives `fallback`. */
export const ifForbidden = ifFailedWith("deployment/forbidden");

/** For a `catch`: credentials that do not log in give `fallback`. */
export const ifLoginFails = ifFailedWith("deployment/login-failed");

export type Topology = Pick<
  Iggy,
  | `${"stream" | "topic"}${"" | "s"}`
  | `${"create" | "delete"}${"Stream" | "Topic"}`
  | "topicsNamed"
  | "updateTopic"
  | "setPartitions"
>;

/** What decides a write must not come from a node that trails the leader. */
export const DECIDING = { linearizable: true };

/** Streams, topics and partitions. */
export function topology(http: HttpClient, server: Iggy["server"]): Topology {
  /** By `createdAt`, for what this client created: the second stamp was made before the reply came. */
  const replies = new Map<number, number>();

  async function bounded<T extends StreamDetails>(items: T[]): Promise<T[]> {
    if (items.length === 0 || (await server()).generation !== "0.8") return items;
    const now = http.nowMicros() + CLOCK_ERROR_MICROS;
    return items.map((item) => {
      const { createdAt } = item;
      const latest = Math.min(Math.max(now, createdAt + CLOCK_ERROR_MICROS), createdAt + RESTAMP_MICROS);
      return { ...item, createdBy: replies.get(createdAt) ?? latest };
    });
  }

  async function get<T extends StreamDetails>(
    path: string,
    right: string,
    parse: (json: unknown) => T[],
    options?: CallOptions,
  ): Promise<T[]> {
    const response = await http.request({ ...options, method: "GET", path, right });
    return notFound(response) ? [] : bounded(parsed(`read ${path}`, response, parse));
  }

  /** Looks first, because after a lost reply nothing else tells our own object from one that was there before. */
  async function create<T extends StreamDetails>(
    what: string,
    request: RawRequest,
    look: () => Promise<T | undefined>,
    parse: (json: unknown) => T,
    seenAbsent = false,
  ): Promise<T | "exists"> {
    // Iggy answers 403 only for what exists.
    if (!seenAbsent && (await look().catch(ifForbidden(true)))) return "exists";
    // Asked first, so that a failure to tell cannot lose what was created.
    await server();
    const send = async (inDoubt: boolean): Promise<T | "exists" | undefined> => {
      const started = performance.now();
      const response = await http.request(request);
      if (NAME_TAKEN.has(field(response.json, "id")) && !succeeded(response)) return inDoubt ? undefined : "exists";
      const made = parsed(what, response, parse);
      replies.set(made.createdAt, made.createdAt + Math.ceil((performance.now() - started) * 1000));
      return (await bounded([made]))[0];
    };
    return http.deliver({ what, repeat: "at-once", send, look });
  }

  async function change(what: string, request: RawRequest): Promise<undefined> {
    const response = await http.request(request);
    if (!succeeded(response)) throw refusal(what, response);
  }

  /** A name can be used again, so a late or repeated delete would take the successor. */
  async function remove(
    what: string,
    path: string,
    right: string,
    read: () => Promise<StreamDetails | undefined>,
    born?: string,
  ): Promise<void> {
    const before = born ?? (await read().then((found) => found && birthOf(found), ifForbidden(undefined)));
    await overwrite(http, what, { method: "DELETE", path, right }, async () => {
      const now = await read();
      return !now || (before !== undefined && !isSameBirth(before, now));
    });
  }

  const stream: Topology["stream"] = async (name, options) =>
    (await get(streamPath(name), "read_streams", (json) => [toStream(json)], options))[0];
  const topic: Topology["topic"] = async (source, options) =>
    (await get(topicPath(source), "read_topics", (json) => [toTopic(json)], options))[0];
  const topicList = async (
    name: string,
    parse: (all: unknown[]) => TopicDetails[],
    options?: CallOptions,
  ): Promise<TopicDetails[]> =>
    get(`${streamPath(name)}/topics`, "read_topics", (json) => parse(json as unknown[]), options);

  return {
    stream,
    topic,
    streams: () => get("/streams", "read_streams", (json) => (json as unknown[]).map(toStream)),
    topics: (name, options) => topicList(name, (all) => all.map(toTopic), options),
    async topicsNamed(name, names, options) {
      const wanted = new Set(names);
      let size = 0;
      const pick = (all: unknown[]): TopicDetails[] => {
        size = all.length;
        return all.filter((json) => wanted.has(topicNameJson(json))).map(toTopic);
      };
      return { items: await topicList(name, pick, options), size };
    },

    createStream: (name) => {
      const request = { method: "POST", path: "/streams", body: { name }, right: "manage_streams" } as const;
      return create(`create stream ${JSON.stringify(name)}`, request, () => stream(name, DECIDING), toStream);
    },
    async createTopic(source, { partitions, options, ...settings }, seenAbsent) {
      const body = { name: source.topic, partitions_count: partitions, ...settingsJson(settings), options };
      const path = `${streamPath(source.stream)}/topics`;
      const request = { method: "POST", path, body, right: "manage_topics" } as const;
      return create(`create ${topicName(source)}`, request, () => topic(source, DECIDING), toTopic, seenAbsent);
    },
    async updateTopic(source, settings) {
      const body = { name: source.topic, ...settingsJson(settings), replication_factor: settings.replicationFactor };
      const what = `update ${topicName(source)}`;
      const request = { method: "PUT", path: topicPath(source), body, right: "manage_topics" } as const;
      const look = async (): Promise<true | undefined> => {
        const now = await topic(source, DECIDING);
        return (now && isDeepStrictEqual(settingsJson(now), settingsJson(settings))) || undefined;
      };
      await http.deliver({ what, repeat: "when-lost", send: () => change(what, request).then(() => true), look });
    },
    async setPartitions(source, count) {
      const [path, right] = [topicPath(source), "manage_topics"];
      const what = `change the partitions of ${topicName(source)}`;
      const read = async (): Promise<number> =>
        parsed(what, await http.request({ ...DECIDING, method: "GET", path, right: "read_topics" }), toTopic)
          .partitions;
      // Iggy takes a difference, so each step starts from a read that shows the one before.
      for (let partitions = await read(); partitions !== count;) {
        const step = Math.min(Math.abs(count - partitions), PARTITIONS_PER_CALL);
        const next = partitions + Math.sign(count - partitions) * step;
        const request: RawRequest =
          count > partitions
            ? { method: "POST", path: `${path}/partitions`, body: { partitions_count: step }, right }
            : { method: "DELETE", path: `${path}/partitions?partitions_count=${step}`, right };
        const look = async (): Promise<number | undefined> => ((await read()) === next ? next : undefined);
        partitions = await http.deliver({ what, repeat: "never", send: () => change(what, request), look });
      }
    },
    deleteStream: async (name) =>
      remove(`delete stream ${JSON.stringify(name)}`, streamPath(name), "manage_streams", () => stream(name, DECIDING)),
    deleteTopic: async (source, born, read = () => topic(source, DECIDING)) =>
      remove(`delete ${topicName(source)}`, topicPath(source), "manage_topics", read, born),
  };
}
