import { Hono, type Context } from "hono";
import { z } from "zod";
import { stringifyJson } from "../wire";
import type { Database } from "./database";
import { stats, streamDetails, streamSummary, topicDetails, topicSummaries } from "./details";
import type { Plane } from "./plane";
import { bodyOf, empty, json, queryOf, refuse, u32Digits, u64, type IggyCode } from "./replies";
import { initialSettings, OPTION_KEYS, updatedSettings } from "./topic-settings";
import { createStream, createTopic, findStream, findTopic, partitionCount, purge, resize } from "./topology";
import { streamsOf, topicsOf, type Identifier, type Stream, type Topic } from "./topology";

export const STREAM = "/streams/:stream";
export const TOPIC = `${STREAM}/topics/:topic`;
const MAX_NAME_BYTES = 255;
const MAX_PARTITIONS_PER_CALL = 1000;

const named = z.object({ name: z.string() });
const compression = z
  .string()
  .toLowerCase()
  .pipe(z.enum(["none", "gzip"]));
const options = z.record(z.string(), z.string()).optional();
const consistency = z.object({ consistency: z.enum(["serializable", "linearizable"]).optional() });
const counted = z.object({ partitions_count: z.uint32() });
const countQuery = z.object({ partitions_count: u32Digits });
const newTopic = named.extend({
  ...counted.shape,
  compression_algorithm: compression,
  message_expiry: u64,
  max_topic_size: u64,
  options,
});
const topicUpdate = named.extend({
  compression_algorithm: compression.nullish(),
  message_expiry: u64.nullish(),
  max_topic_size: u64.nullish(),
  options,
});

export const validName = (name: string, code: IggyCode): string =>
  name !== "" && Buffer.byteLength(name) <= MAX_NAME_BYTES ? name : refuse(code);

/** A path segment that parses as a u32 is an id, even where something has that name. */
export function identifier({ req }: Context, part: "stream" | "topic" | "user" | "group"): Identifier {
  const text = validName(req.param(part) ?? "", "invalid_identifier");
  return /^\+?\d+$/.test(text) && Number(text) < 2 ** 32 ? Number(text) : text;
}

function step(count: number, least = 1): number {
  return count >= least && count <= MAX_PARTITIONS_PER_CALL ? count : refuse("too_many_partitions");
}

/** Iggy's streams, topics and partitions. */
export function topologyRoutes(plane: Plane): Hono {
  const routes = new Hono();
  const streamIn = (db: Database, c: Context): Stream | undefined => findStream(db, identifier(c, "stream"));
  const existingStream = (db: Database, c: Context): Stream => streamIn(db, c) ?? refuse("stream_id_not_found");
  const honoured = <T extends object>(request: T): T =>
    plane.behaviour.iggy === "0.8" ? { ...request, options: undefined } : request;
  const show = async (read: (db: Database) => unknown): Promise<Response> => json(await plane.read(read));

  async function changeStream(c: Context, change: (db: Database, stream: Stream) => unknown): Promise<Response> {
    await plane.write((db) => change(db, existingStream(db, c)));
    return empty();
  }

  const changeTopic = (
    c: Context,
    change: (db: Database, topic: Topic, stream: Stream) => unknown,
  ): Promise<Response> =>
    changeStream(c, (db, stream) =>
      change(db, findTopic(db, stream, identifier(c, "topic")) ?? refuse("topic_id_not_found"), stream),
    );

  routes.get("/stats", () => show(stats));

  routes.get("/cluster/metadata", ({ req }) => {
    const { hostname, port } = new URL(req.url);
    const endpoints = { tcp: 0, quic: 0, http: Number(port), websocket: 0 };
    const node = { name: "iggy-node", ip: hostname, endpoints, role: "leader", status: "healthy" };
    return json({ name: "single-node", nodes: [node] });
  });
  routes.get("/options/topic", () => json(OPTION_KEYS.map((key) => ({ key }))));
  routes.get("/options/:kind", ({ req }) =>
    /^(stream|user)$/.test(req.param("kind")) ? json([]) : refuse("invalid_command"),
  );

  routes.get("/streams", (c) => {
    queryOf(c, consistency);
    return show((db) => streamsOf(db).map((stream) => streamSummary(db, stream)));
  });
  routes.get(STREAM, (c) => show((db) => streamDetails(db, streamIn(db, c) ?? refuse("not_found"))));
  routes.post("/streams", async (c) => {
    const name = validName((await bodyOf(c, named)).name, "invalid_stream_name");
    const create = (db: Database): object =>
      findStream(db, name) ? refuse("stream_name_already_exists") : streamDetails(db, createStream(db, name));
    return json(await plane.write(create));
  });
  routes.put(STREAM, async (c) => {
    const name = validName((await bodyOf(c, named)).name, "invalid_stream_name");
    return changeStream(c, (db, stream) => {
      if (name !== stream.name && findStream(db, name)) refuse("stream_name_already_exists");
      db.run("UPDATE streams SET name = ? WHERE id = ?", JSON.stringify(name), stream.id);
    });
  });
  routes.delete(STREAM, (c) => changeStream(c, (db, { id }) => db.run("DELETE FROM streams WHERE id = ?", id)));
  routes.delete(`${STREAM}/purge`, (c) =>
    changeStream(c, (db, stream) => topicsOf(db, stream).forEach((topic) => purge(db, topic))),
  );

  routes.get(`${STREAM}/topics`, (c) =>
    show((db) => {
      const stream = streamIn(db, c);
      return stream ? topicSummaries(db, stream.id) : [];
    }),
  );
  routes.get(TOPIC, (c) =>
    show((db) => topicDetails(db, findTopic(db, streamIn(db, c), identifier(c, "topic")) ?? refuse("not_found"))),
  );
  routes.post(`${STREAM}/topics`, async (c) => {
    const request = await bodyOf(c, newTopic);
    const name = validName(request.name, "invalid_topic_name");
    const [count, settings] = [step(request.partitions_count, 0), initialSettings(honoured(request))];
    const create = (db: Database): object => {
      const stream = existingStream(db, c);
      if (findTopic(db, stream, name)) refuse("topic_name_already_exists");
      return topicDetails(db, createTopic(db, stream, name, settings, count));
    };
    return json(await plane.write(create));
  });
  routes.put(TOPIC, async (c) => {
    const request = await bodyOf(c, topicUpdate);
    const name = validName(request.name, "invalid_topic_name");
    return changeTopic(c, (db, topic, stream) => {
      if (name !== topic.name && findTopic(db, stream, name)) refuse("topic_name_already_exists");
      const settings = stringifyJson(updatedSettings(topic.settings, honoured(request)));
      db.run("UPDATE topics SET name = ?, settings = ? WHERE key = ?", JSON.stringify(name), settings, topic.key);
    });
  });
  routes.delete(TOPIC, (c) => changeTopic(c, (db, { key }) => db.run("DELETE FROM topics WHERE key = ?", key)));
  routes.delete(`${TOPIC}/purge`, (c) => changeTopic(c, purge));

  routes.post(`${TOPIC}/partitions`, async (c) => {
    const added = step((await bodyOf(c, counted)).partitions_count);
    await changeTopic(c, (db, topic) => resize(db, topic, partitionCount(db, topic) + added));
    return empty(200);
  });
  routes.delete(`${TOPIC}/partitions`, (c) => {
    const removed = step(queryOf(c, countQuery).partitions_count);
    return changeTopic(c, (db, topic) => {
      const left = partitionCount(db, topic) - removed;
      resize(db, topic, left < 0 ? refuse("invalid_partitions_count") : left);
    });
  });
  return routes;
}
